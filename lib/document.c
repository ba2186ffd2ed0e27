#include "lib/document.h"

#include <string.h>

#include "lib/names.h"

static const char blank[] = " \t\r\n";

static char last_visible_before(const char *text, const char *end)
{
    while (end > text)
        if (!strchr(blank, *--end))
            return *end;
    return '\0';
}

/* jansson says what it expected; this names the habit that people fall into. */
static const char *likely_cause(const char *text, const json_error_t *failure)
{
    const char *end = text + failure->position;
    const char *last = end > text ? end - 1 : text;

    switch (json_error_code(failure)) {
    case json_error_duplicate_key:
        return format("repeated key (%s)", failure->text);
    case json_error_null_character:
    case json_error_null_byte_in_key:
        return "a string cannot hold \\u0000";
    case json_error_invalid_utf8:
        return "this is not UTF-8 text; save the file as UTF-8";
    case json_error_premature_end_of_input:
        return format("the file ends too early (%s)", failure->text);
    default:
        break;
    }
    if (ends_with(failure->text, "near '/'") || ends_with(failure->text, "near '#'"))
        return "JSON has no comments; use \"description\" for notes";
    if ((*last == '}' || *last == ']') && last_visible_before(text, last) == ',')
        return format("trailing comma before '%c'", *last);
    if (*last == '`')
        return "a Markdown fence is not JSON; remove the ``` lines";
    if (*last == '\'' || ends_with(failure->text, "near '“'") ||
        ends_with(failure->text, "near '”'"))
        return "JSON strings take plain double quotes";
    if (ends_with(failure->text, "near '\xc2\xa0'"))
        return "a no-break space, where JSON takes a plain one";
    if (starts_with(failure->text, "invalid escape"))
        return format("%s; write a backslash as \\\\", failure->text);
    return failure->text;
}

json_t *document_parse(const char *label, const char *text, size_t size, struct error *error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    json_error_t failure;

    if (starts_with(text, byte_order_mark)) {
        text += strlen(byte_order_mark);
        size -= strlen(byte_order_mark);
    }
    if (strspn(text, blank) == size) {
        error_set(error, ERROR_PROFILE, "%s:1:1: the file is empty; the smallest profile is {}",
                  label);
        return NULL;
    }
    if (strlen(text) != size) {
        error_set(error, ERROR_PROFILE,
                  "%s: byte %zu is NUL, as in UTF-16 or a binary file; save the file as UTF-8",
                  label, strlen(text) + 1);
        return NULL;
    }

    json_t *document = json_loadb(text, size, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &failure);
    /* jansson quotes the token, which might be a URL with a password. */
    char *quoted = document ? NULL : strstr(failure.text, " near '");
    if (quoted && (strstr(quoted, "://") || strchr(quoted, '@')))
        *quoted = '\0';
    if (!document)
        error_set(error, ERROR_PROFILE, "%s:%d:%d: %s", label, failure.line, failure.column,
                  likely_cause(text, &failure));
    return document;
}
