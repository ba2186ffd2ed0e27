/* A build-time program: prints the C source of the usual seccomp programs. */
#include <stdio.h>
#include <stdlib.h>

#include "backends/linux/filter/program.h"
#include "backends/linux/kernel.h"
#include "backends/linux/outside/duties.h"

typedef LIST(struct precompiled) table;

void out_of_memory(void)
{
    abort();
}

static void emit(table *programs, const struct plan *plan)
{
    const struct filter_key key = filter_key_for(plan, true);
    struct sock_fprog program;
    unsigned start = 0;

    LIST_EACH(earlier, programs) {
        if (filter_keys_equal(earlier->key, key))
            return;
        start += earlier->length;
    }
    if (!filter_generate(key, &program))
        abort();
    for (const struct sock_filter *step = program.filter; step < program.filter + program.len;
         step++)
        printf("{%u,%u,%u,%uU},\n", step->code, step->jt, step->jf, step->k);
    LIST_ADD(programs, (struct precompiled){key, program.len, start});
}

int main(void)
{
    enum { WRITES = RIGHT_MAKE | RIGHT_WRITE | RIGHT_SOCKET };
    static const struct {
        enum rung rung;
        struct needs needs;
    } usual[] = {
        {RUNG_1, {0}},
        {RUNG_1, {.metadata = true}},
        {RUNG_1, {.split = RIGHT_SOCKET}},
        {RUNG_1, {.split = RIGHT_SOCKET, .metadata = true}},
        {RUNG_2, {.metadata = true}},
        {RUNG_2, {.split = WRITES, .metadata = true}},
        {RUNG_2, {.split = WRITES, .reads = true, .metadata = true}},
    };
    table programs = {0};

    puts("#include \"backends/linux/filter/program.h\"\n"
         "const struct sock_filter precompiled_code[] = {");
    for (int abi = ABI_REFER; abi <= ABI_UNIX_PATHS; abi++) {
        for (size_t i = 0; i < COUNT(usual) * 2; i++) {
            struct plan plan = {.rung = usual[i / 2].rung, .abi = abi, .network = i % 2};
            plan.duties = duties_for(&plan, usual[i / 2].needs);
            emit(&programs, &plan);
        }
    }
    puts("};\nconst struct precompiled precompiled_filters[] = {");
    LIST_EACH(entry, &programs)
        printf("{{%u,%u,true},%u,%u},\n", entry->key.circumstances, entry->key.duties,
               entry->length, entry->start);
    puts("{{0},0,0}};");
    return fflush(stdout) != 0;
}
