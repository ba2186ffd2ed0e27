#include "cmd/flags.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cmd/shorthands.h"
#include "cmd/text.h"

enum {
    RUN = BIT(VERB_RUN),
    DOCTOR = BIT(VERB_DOCTOR),
    REPORTS = BIT(VERB_EXPLAIN) | BIT(VERB_VERIFY),
    POLICY = RUN | REPORTS,
};

/* With neither function, the flag is known but not supported yet. */
struct flag {
    const char *name;
    char letter;
    unsigned verbs;
    const char *argument; /* NULL for a switch */
    const char *help;
    bool (*set)(struct options *options, const char *value, struct error *error);
    shorthand_function *add;
};

static bool set_profile(struct options *options, const char *value, struct error *error)
{
    LIST_ADD(&options->profiles, value);
    return true;
}

static bool set_backend(struct options *options, const char *value, struct error *error)
{
    options->backend = value;
    return true;
}

static bool set_directory(struct options *options, const char *value, struct error *error)
{
    options->directory = value;
    return true;
}

static bool set_result(struct options *options, const char *value, struct error *error)
{
    options->result = value;
    return true;
}

static bool set_kept(struct options *options, const char *value, struct error *error)
{
    char *end;
    const long fd = strtol(value, &end, 10);

    if (*end || fd < 0 || fd > INT_MAX)
        return FAIL(error, ERROR_USAGE, "--keep-fd %s: expected a descriptor's number", value);
    if (fcntl((int)fd, F_GETFD) < 0)
        return FAIL(error, ERROR_USAGE, "--keep-fd %s: that descriptor is not open", value);
    LIST_ADD(&options->kept, (int)fd);
    return true;
}

static bool set_strict(struct options *options, const char *value, struct error *error)
{
    return options->strict = true;
}

static bool set_json(struct options *options, const char *value, struct error *error)
{
    return options->json = true;
}

static bool set_help(struct options *options, const char *value, struct error *error)
{
    return options->help = true;
}

static bool set_quiet(struct options *options, const char *value, struct error *error)
{
    options->verbosity = VERBOSITY_QUIET;
    return true;
}

static bool set_verbose(struct options *options, const char *value, struct error *error)
{
    options->verbosity = VERBOSITY_FULL;
    return true;
}

static const struct flag flags[] = {
    {"profile", 'p', POLICY, "NAME|FILE",
     "use this profile instead of \"default\"; repeat to merge", set_profile, NULL},
    {"workspace", 0, POLICY, "DIR", "the workspace's root, instead of the working directory", NULL,
     shorthand_workspace},
    {"read", 0, POLICY, "PATH", "also allow reading and executing PATH", NULL, shorthand_read},
    {"write", 0, POLICY, "PATH", "also allow reading and writing PATH", NULL, shorthand_write},
    {"hide", 0, POLICY, "GLOB", "deny all access to what GLOB matches", NULL, shorthand_hide},
    {"target", 0, POLICY, "HOST:PORT", "allow TCP to this name, or to *.DOMAIN", NULL,
     shorthand_target},
    {"port", 0, POLICY, "N", "allow TCP to this port of any public address", NULL, shorthand_port},
    {"address", 0, POLICY, "CIDR:PORT", "allow TCP to this address or range", NULL,
     shorthand_address},
    {"loopback", 0, POLICY, "N", "allow TCP to this port of the host's loopback", NULL,
     shorthand_loopback},
    {"listen", 0, POLICY, "N", "publish this inside port on the host's loopback", NULL,
     shorthand_listen},
    {"env", 0, POLICY, "NAME[=VALUE]", "keep a variable, or set it", NULL, shorthand_env},
    {"memory", 0, POLICY, "SIZE", "limit memory, as in 512M or 2G", NULL, shorthand_memory},
    {"pids", 0, POLICY, "N", "limit processes and threads", NULL, shorthand_pids},
    {"cpus", 0, POLICY, "N", "limit processors, as in 1.5", NULL, shorthand_cpus},
    {"timeout", 0, POLICY, "TIME", "end the command after this long, as in 30s or 10m", NULL,
     shorthand_timeout},
    {"backend", 0, POLICY, "NAME", "use this backend or none, instead of the strongest that works",
     set_backend, NULL},
    {"require", 0, POLICY, "GUARANTEE[,...]", "exit 122 unless these guarantees hold", NULL,
     shorthand_require},
    {"min-level", 0, POLICY, "LEVEL", "exit 122 below this level: none, degraded or full", NULL,
     shorthand_min_level},
    {"strict", 0, POLICY, NULL, "exit 122 if any row of the report is unenforced", set_strict,
     NULL},
    {"chdir", 0, RUN, "DIR", "start the command in DIR", set_directory, NULL},
    {"keep-fd", 0, RUN, "N", "pass descriptor N on; all others above 2 are closed", set_kept, NULL},
    {"result", 0, RUN, "FILE", "write the report and the outcome to FILE, as JSON", set_result,
     NULL},
    {"json", 0, REPORTS | DOCTOR, NULL, "print the report as JSON", set_json, NULL},
    {"quiet", 'q', POLICY, NULL, "print only errors", set_quiet, NULL},
    {"verbose", 'v', RUN, NULL, "print the whole report before starting", set_verbose, NULL},
    {"help", 'h', POLICY | DOCTOR, NULL, "print this help", set_help, NULL},
    {.name = "ceiling", .verbs = POLICY},

    {.name = "grant", .verbs = RUN},

    {.name = "audit", .verbs = RUN},
};

static const struct flag *find_flag(const char *spelling, enum verb verb, struct error *error)
{
    const bool is_long = starts_with(spelling, "--");
    string_list known = {0};

    for (const struct flag *flag = flags; flag < flags + COUNT(flags); flag++) {
        if (is_long ? strcmp(flag->name, spelling + 2) != 0 : flag->letter != spelling[1])
            continue;
        if (!(flag->verbs & BIT(verb)))
            error_set(error, ERROR_USAGE, "%s belongs to another sbx command", spelling);
        else if (!flag->help)
            error_set(error, ERROR_USAGE, "%s is not supported yet", spelling);
        else
            return flag;
        return NULL;
    }
    for (const struct flag *flag = flags; flag < flags + COUNT(flags); flag++)
        if (flag->help && (flag->verbs & BIT(verb)))
            LIST_ADD(&known, format("--%s", flag->name));
    const struct names names = {"flag", known.items, known.count};
    error_set(error, ERROR_USAGE, "unknown flag %s; %s", spelling, names_hint(&names, spelling));
    return NULL;
}

/* One flag, with its value from the same word or the next. */
static bool take_flag(struct options *options, enum verb verb, const char *word, char ***argv,
                      struct error *error)
{
    const bool is_long = word[1] == '-';
    const size_t length = is_long ? strcspn(word, "=") : 2;
    const char *spelling = substring(word, length);
    const char *value = word[length] ? word + length + is_long : NULL;
    const struct flag *flag = find_flag(spelling, verb, error);

    if (!flag)
        return false;
    if (!flag->argument && value && is_long)
        return FAIL(error, ERROR_USAGE, "%s takes no value", spelling);
    if (!flag->argument)
        return flag->set(options, NULL, error) &&
               (!value || take_flag(options, verb, format("-%s", value), argv, error));
    if (!value && **argv && strcmp(**argv, "--") != 0)
        value = *(*argv)++;
    if (!value || !value[0])
        return FAIL(error, ERROR_USAGE, "%s needs a value: %s", spelling, flag->argument);
    if (flag->add)
        LIST_ADD(&options->shorthands, (struct shorthand){flag, value});
    return flag->add || flag->set(options, value, error);
}

static bool take_operand(struct options *options, enum verb verb, const char *word,
                         struct error *error)
{
    if (verb == VERB_DOCTOR || options->has_operand)
        return FAIL(error, ERROR_USAGE, "unexpected argument \"%s\"%s", word,
                    options->has_operand ? "; merge profiles with -p" : "");
    return options->has_operand = set_profile(options, word, error);
}

static void note_fault(struct options *options, const struct error *error)
{
    options->fault = options->fault ? options->fault : duplicate(error, sizeof *error);
}

void flags_parse(struct options *options, enum verb verb, char **argv)
{
    bool flags_ended = false;
    struct error error;

    *options = (struct options){0};
    /* On past a fault, since --json or --result may follow it. */
    while (*argv && !options->arguments) {
        const char *word = *argv++;
        const bool is_flag = !flags_ended && word[0] == '-' && word[1];
        if (is_flag && strcmp(word, "--") == 0)
            flags_ended = true;
        else if (!is_flag && verb == VERB_RUN)
            options->arguments = argv - 1;
        else if (!(is_flag ? take_flag(options, verb, word, &argv, &error)
                           : take_operand(options, verb, word, &error)))
            note_fault(options, &error);
    }
    if (verb == VERB_RUN && !options->arguments)
        note_fault(options, &(struct error){
                                ERROR_USAGE,
                                "no command to run; usage: sbx run [FLAG...] -- COMMAND ARG..."});
}

bool flags_apply(const struct options *options, struct profile *profile, struct error *error)
{
    LIST_EACH(shorthand, &options->shorthands) {
        const struct entry entry = {
            .text = shorthand->value,
            .origin = format("--%s %s", shorthand->flag->name, shorthand->value),
            .shorthand = true,
        };
        if (!shorthand->flag->add(profile, entry, error))
            return false;
    }
    return true;
}

void flags_print_help(enum verb verb)
{
    enum { HELP_COLUMN = 33 };

    for (const struct flag *flag = flags; flag < flags + COUNT(flags); flag++) {
        if (!flag->help || !(flag->verbs & BIT(verb)))
            continue;
        printf("%-*s", HELP_COLUMN,
               format("  %s--%s %s", flag->letter ? format("-%c, ", flag->letter) : "    ",
                      flag->name, flag->argument ? flag->argument : ""));
        text_wrap(stdout, flag->help, HELP_COLUMN, text_columns(stdout));
    }
}
