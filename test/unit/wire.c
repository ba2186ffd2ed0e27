/* The relay's parsers, on the bytes that clients and proxies send. */
#include "backends/linux/egress/wire.h"

#include <stdlib.h>
#include <string.h>

#include "test/unit/support.h"

typedef LIST(uint8_t) byte_list;

/* From OpenSSL 3.0 with one cipher suite, for a.test. */
static const char openssl_hello[] =
    "160301007c01000078030307af141bedbca859eeda9760060915062e135200336bd7cdfb3a129c8505cfb0000004"
    "c02f00ff0100004b0000000b0009000006612e74657374000b000403000102000a00040002001700230000001600"
    "0000170000000d001c001a04030503060308070809080a080b080408050806040105010601";

/* Recursion desired, one question and an EDNS record. */
#define QUERY(name, type) \
    "1234 0100 0001 0000 0000 0001" name type "0001 00 0029 04d0 00000000 0000"
#define A_TEST "0141 0474455374 00" /* "A.tESt" */

static byte_list from_hex(const char *text)
{
    byte_list bytes = {0};

    for (; *(text += strspn(text, " ")); text += 2)
        LIST_ADD(&bytes, (uint8_t)strtol(substring(text, 2), NULL, 16));
    return bytes;
}

static bool parse_query(const char *hex, struct dns_query *query)
{
    const byte_list bytes = from_hex(hex);

    return dns_parse(bytes.items, bytes.count, query);
}

static void an_answer_repeats_the_question_and_holds_its_family(void **state)
{
    const struct address addresses[] = {{{0x20, 0x01, 0x0d, 0xb8, [15] = 1}},
                                        address_from_ipv4((uint8_t[]){192, 0, 2, 1})};
    static const char *const rows[][2] = {
        {QUERY(A_TEST, "0001"),
         "1234 8180 0001 0001 0000 0000" A_TEST "0001 0001 c00c 0001 0001 0000001e 0004 c0000201"},
        {QUERY(A_TEST, "001c"),
         "1234 8180 0001 0001 0000 0000" A_TEST
         "001c 0001 c00c 001c 0001 0000001e 0010 20010db8000000000000000000000001"},
        {QUERY(A_TEST, "0010"), "1234 8180 0001 0000 0000 0000" A_TEST "0010 0001"},
    };
    uint8_t answer[DNS_MOST_BYTES];
    struct dns_query query;

    for (size_t i = 0; i < COUNT(rows); i++) {
        const byte_list expected = from_hex(rows[i][1]);
        assert_true(parse_query(rows[i][0], &query) && query.valid);
        assert_string_equal(query.name, "a.test");
        assert_int_equal(dns_answer(&query, DNS_OK, addresses, COUNT(addresses), answer),
                         expected.count);
        assert_memory_equal(answer, expected.items, expected.count);
    }
}

static void a_label_cannot_pose_as_two_or_end_a_name(void **state)
{
    static const char *const queries[] = {QUERY("06612e74657374 00", "0001"),
                                          QUERY("06610074657374 00", "0001")};
    struct dns_query query;

    for (size_t i = 0; i < COUNT(queries); i++) {
        assert_true(parse_query(queries[i], &query) && !query.valid);
        assert_string_equal(query.name, "a?test");
    }
}

static void only_a_whole_single_question_is_a_query(void **state)
{
    struct dns_query query;

    assert_false(parse_query(QUERY("c00c", "0001"), &query));
    assert_false(parse_query("1234 0100 0001 0000 0000 0000" A_TEST "0001 00", &query));
    assert_false(parse_query("1234 0100 0002 0000 0000 0000" A_TEST "0001 0001", &query));
    assert_int_equal(query.echo_size, DNS_HEADER);
    assert_false(parse_query("1234 8180 0001 0000 0000 0000" A_TEST "0001 0001", &query));
    assert_int_equal(query.echo_size, 0);
}

static enum hello check(const char *hex, const char *host)
{
    const byte_list bytes = from_hex(hex);
    char other[HOST_NAME_SIZE];
    const enum hello verdict = hello_check(bytes.items, bytes.count, host, other);

    if (verdict == HELLO_OTHER_HOST)
        assert_string_equal(other, "a.test");
    return verdict;
}

static void a_hello_passes_only_to_the_host_that_it_names(void **state)
{
    assert_int_equal(check(openssl_hello, "a.test"), HELLO_ACCEPTED);
    assert_int_equal(check(openssl_hello, "b.test"), HELLO_OTHER_HOST);
    assert_int_equal(check(openssl_hello, "a.tes"), HELLO_OTHER_HOST);
    assert_int_equal(check(format("160000%s", openssl_hello + 6), "b.test"), HELLO_OTHER_HOST);
}

static void a_hello_is_judged_whole_however_it_is_cut(void **state)
{
    const char *records = "";

    for (size_t size = 2; size < strlen(openssl_hello); size += 2)
        assert_int_equal(check(substring(openssl_hello, size), "a.test"), HELLO_INCOMPLETE);
    for (const char *byte = openssl_hello + 10; *byte; byte += 2)
        records = format("%s 16 0301 0001 %.2s", records, byte);
    assert_int_equal(check(records, "a.test"), HELLO_ACCEPTED);
    assert_int_equal(check(records, "b.test"), HELLO_OTHER_HOST);
}

static void a_record_that_servers_skip_cannot_hide_a_hello(void **state)
{
    static const char *const records[] = {"15 0301 0002 015a", "15 0000 0002 015a", "16 0301 0000",
                                          "16 fc00 0000", "14 0303 0001 01"};

    for (size_t i = 0; i < COUNT(records); i++)
        CHECK(check(format("%s%s", records[i], openssl_hello), "b.test") == HELLO_MALFORMED,
              "not cut off after %s", records[i]);
}

static void other_protocols_pass(void **state)
{
    assert_int_equal(check("47", "a.test"), HELLO_ACCEPTED);                /* GET */
    assert_int_equal(check("5353482d322e30", "a.test"), HELLO_ACCEPTED);    /* SSH-2.0 */
    assert_int_equal(check("00000008 04d2162f", "a.test"), HELLO_ACCEPTED); /* PostgreSQL */
    assert_int_equal(check("16010000 07000000", "a.test"), HELLO_ACCEPTED); /* a length of 278 */
}

static void a_request_carries_the_credentials_in_base64(void **state)
{
    static const char *const rows[][2] = {
        {NULL, ""},
        {"u:p", "Proxy-Authorization: Basic dTpw\r\n"},
        {"u:\r\n\xff", "Proxy-Authorization: Basic dToNCv8=\r\n"},
        {"Aladdin:open sesame", "Proxy-Authorization: Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==\r\n"},
    };
    char request[PROXY_MOST_BYTES];

    for (size_t i = 0; i < COUNT(rows); i++) {
        const size_t size =
            proxy_request(&(struct proxy){.credentials = rows[i][0]}, "a.test", 443, request);
        assert_string_equal(
            substring(request, size),
            format("CONNECT a.test:443 HTTP/1.1\r\nHost: a.test:443\r\n%s\r\n", rows[i][1]));
    }
}

static void a_reply_ends_where_the_server_begins(void **state)
{
    static const struct {
        const char *head;
        int status;
    } rows[] = {
        {"HTTP/1.0 200 Connection established\r\nProxy-agent: tinyproxy/1.11.1\r\n\r\n", 200},
        {"HTTP/1.1 407 Proxy Authentication Required\r\n\r\n", 407},
        {"HTTP/1.1 200\n\n", 200},
    };
    int status;

    for (size_t i = 0; i < COUNT(rows); i++) {
        const char *bytes = format("%sSSH-2.0\r\n\r\n", rows[i].head);
        for (size_t size = 0; size < strlen(rows[i].head); size++)
            assert_int_equal(proxy_reply(bytes, size, &status), 0);
        assert_int_equal(proxy_reply(bytes, strlen(bytes), &status), strlen(rows[i].head));
        assert_int_equal(status, rows[i].status);
    }
}

static void a_reply_that_is_not_http_or_never_ends_has_no_status(void **state)
{
    const char *const replies[] = {"SSH-2.0", format("%-*s", PROXY_MOST_BYTES, "HTTP/1.1 200")};
    int status;

    for (size_t i = 0; i < COUNT(replies); i++) {
        assert_int_not_equal(proxy_reply(replies[i], strlen(replies[i]), &status), 0);
        assert_int_equal(status, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_answer_repeats_the_question_and_holds_its_family),
        cmocka_unit_test(a_label_cannot_pose_as_two_or_end_a_name),
        cmocka_unit_test(only_a_whole_single_question_is_a_query),
        cmocka_unit_test(a_hello_passes_only_to_the_host_that_it_names),
        cmocka_unit_test(a_hello_is_judged_whole_however_it_is_cut),
        cmocka_unit_test(a_record_that_servers_skip_cannot_hide_a_hello),
        cmocka_unit_test(other_protocols_pass),
        cmocka_unit_test(a_request_carries_the_credentials_in_base64),
        cmocka_unit_test(a_reply_ends_where_the_server_begins),
        cmocka_unit_test(a_reply_that_is_not_http_or_never_ends_has_no_status),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
