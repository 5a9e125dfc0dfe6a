#include "unit.h"

#include <stdio.h>

#include "base/array.h"
#include "perfdata/tracepoint.h"
#include "perfdata/tracing_data.h"

#define FIELDS                                                                   \
	"name: open\nID: 7\nformat:\n"                                           \
	"\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n\n" \
	"\tfield:int mode;\toffset:4;\tsize:4;\tsigned:1;\n"                     \
	"\tfield:__data_loc char[] path;\toffset:8;\tsize:4;\tsigned:0;\n\nprint fmt: "

/* A NULL text means that the data is refused. */
static void check(const char *format_text, uint32_t raw_size_bytes, const char *expected)
{
	struct tracing_format format = { "fs",
					 { (const uint8_t *)format_text, strlen(format_text) } };
	struct tracing_files files = { .formats = &format, .format_count = 1 };
	struct buffer block = { 0 }, raw = { 0 }, text = { 0 };
	struct tracepoints *tracepoints;
	struct sonde_sample sample;

	buffer_add_u16(&raw, 7);
	buffer_add_u16(&raw, 0);
	buffer_add_u32(&raw, 2);
	buffer_add_u32(&raw, 4 << 16 | 12);
	buffer_add_string(&raw, "/ab");
	sample = (struct sonde_sample){ .raw = raw.bytes, .raw_size_bytes = raw_size_bytes };
	tracing_data_build(&files, &block);
	require(!tracepoints_open((struct blob){ block.bytes, block.size_bytes }, NULL, NULL,
				  &tracepoints, NULL));
	assert_false(tracepoints_format(tracepoints, 8, &sample, &text));
	assert_int_equal(tracepoints_format(tracepoints, 7, &sample, &text), expected != NULL);
	buffer_add_u8(&text, 0);
	assert_string_equal(text.bytes, expected ? expected : "");
	tracepoints_close(tracepoints);
	buffer_free(&block);
	buffer_free(&raw);
	buffer_free(&text);
}

TEST(fields_are_printed_by_the_format)
{
	check(FIELDS "\"%s %s %d\", __get_str(path), __print_symbolic(REC->mode, { 2, \"RW\" }), "
		     "REC->mode / 2\n",
	      16, "/ab RW 1");
}

TEST(data_that_is_too_short_is_refused)
{
	for (uint32_t size_bytes = 0; size_bytes < 16; size_bytes++)
		check(FIELDS "\"%s\", __get_str(path)\n", size_bytes, NULL);
}

TEST(an_unsafe_expression_gives_plain_fields)
{
	check(FIELDS "\"%d\", REC->mode / 0\n", 16, "mode=2 path=/ab");
	check(FIELDS "\"%s\", __print_symbolic(REC->none, { 2, \"RW\" })\n", 16, "mode=2 path=/ab");
	check(FIELDS "\"%s\", __print_flags(REC->mode", 16, "mode=2 path=/ab");
}

static void check_declaration(const char *declaration, const char *expected)
{
	char text[512];

	snprintf(text, sizeof(text),
		 "name: open\nID: 7\nformat:\n"
		 "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n\n"
		 "\tfield:int mode;\toffset:4;\tsize:4;\n"
		 "\tfield:%s;\toffset:8;\tsize:4;\tsigned:0;\n\nprint fmt: \"%%d\", REC->mode\n",
		 declaration);
	check(text, 16, expected);
}

TEST(declarations_of_kernels_are_taken)
{
	check_declaration("const char *const * argv", "2");
	check_declaration("__u8 address[sizeof(struct in_addr) + 1]", "2");
	check_declaration("const char __attribute__((user)) * name", "2");
	check_declaration("char __attribute__((btf_type_tag(\"user\"))) * name", "2");
}

TEST(a_malformed_field_is_refused)
{
	static const char *const declarations[] = {
		"",
		"p\\x",
		"alone",
		"alone[4]",
		"int a[4",
		"int *",
		"int \"a",
		"int a\nint b",
		"__attribute__((user)) a",
		"int __attribute__((user a",
	};

	for (size_t i = 0; i < COUNT_OF(declarations); i++)
		check_declaration(declarations[i], NULL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(fields_are_printed_by_the_format),
		cmocka_unit_test(data_that_is_too_short_is_refused),
		cmocka_unit_test(an_unsafe_expression_gives_plain_fields),
		cmocka_unit_test(declarations_of_kernels_are_taken),
		cmocka_unit_test(a_malformed_field_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
