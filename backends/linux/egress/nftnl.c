#include "backends/linux/egress/nftnl.h"

#include <dlfcn.h>

#include "lib/memory.h"

struct nftnl nftnl;

#define NFTNL_SYMBOL(name) {"nftnl_" #name, (void **)&nftnl.name},

const char *nftnl_load(void)
{
    static const struct {
        const char *name;
        void **pointer;
    } symbols[] = {NFTNL_FUNCTIONS(NFTNL_SYMBOL)};
    void *library = dlopen("libnftnl.so.11", RTLD_LAZY);

    for (size_t i = 0; i < COUNT(symbols); i++)
        if (!library || !(*symbols[i].pointer = dlsym(library, symbols[i].name)))
            return format("libnftnl cannot be loaded (%s), so install it", dlerror());
    return NULL;
}
