#include <jansson.h>
#include <string.h>

#include "cmd/text.h"
#include "test/unit/support.h"

static const char *wrapped(const char *text, size_t indent, size_t columns)
{
    enum { SIZE = 4096 };
    char *printed = allocate(SIZE, 1);
    FILE *stream = fmemopen(printed, SIZE - 1, "w");

    assert_non_null(stream);
    text_wrap(stream, text, indent, columns);
    assert_int_equal(fclose(stream), 0);
    return printed;
}

static void printable_text_is_left_alone(void **state)
{
    assert_string_equal(text_escape("a \"é\" 日本"), "a \"é\" 日本");
}

static void what_could_steer_a_terminal_is_escaped(void **state)
{
    assert_string_equal(text_escape("a\n\tb\r\033[2J\x7f"), "a\\n\\tb\\x0d\\x1b[2J\\x7f");
    assert_string_equal(text_escape("\xc2\x9b"), "\\xc2\\x9b");
    assert_string_equal(text_escape("\xe2\x80\x8f"), "\\xe2\\x80\\x8f");
    assert_string_equal(text_escape("\xff\xe6\x97"), "\\xff\\xe6\\x97");
}

static void escapes_to_utf8(void)
{
    static const char *const bytes[] = {"a",    "\n",   "\033", "\x80", "\x90", "\xa0", "\xbf",
                                        "\xc0", "\xc3", "\xe2", "\xed", "\xf0", "\xf4", "\xf8"};
    const char *escaped = text_escape(random_text(bytes, COUNT(bytes), 0, 12));
    json_t *string = json_string(escaped);

    CHECK(string && !strpbrk(escaped, "\n\033"), "not one line of UTF-8: %s", escaped);
    json_decref(string);
    CHECK(strcmp(text_escape(escaped), escaped) == 0, "escaped twice: %s", escaped);
}

static void any_bytes_become_one_line_of_utf8(void **state)
{
    for_seeds(5000, escapes_to_utf8);
}

static void lines_break_between_words_and_are_indented(void **state)
{
    assert_string_equal(wrapped("one two three", 2, 9), "one two\n  three\n");
    assert_string_equal(wrapped("a\nb", 0, 9), "a\\nb\n");
    assert_string_equal(wrapped("", 2, 9), "\n");
}

static void a_long_word_breaks_by_width_between_characters(void **state)
{
    assert_string_equal(wrapped("abcdefg", 0, 3), "abc\ndef\ng\n");
    assert_string_equal(wrapped("日本語", 0, 5), "日本\n語\n");
}

static void wrapping_ends_even_without_room(void **state)
{
    assert_string_equal(wrapped("a日", 2, 1), "a\n  日\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(printable_text_is_left_alone),
        cmocka_unit_test(what_could_steer_a_terminal_is_escaped),
        cmocka_unit_test(any_bytes_become_one_line_of_utf8),
        cmocka_unit_test(lines_break_between_words_and_are_indented),
        cmocka_unit_test(a_long_word_breaks_by_width_between_characters),
        cmocka_unit_test(wrapping_ends_even_without_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
