#include "export/page.h"

#include "export/deflate.h"

void page_begin(struct output *out, const struct labels *labels, const char *title)
{
	output_text(out, page_head);
	output_text(out, "{\"title\":");
	output_json_string(out, title);
	output_text(out, ",\n\"labels\":[");
	for (size_t i = 0; i < labels->list.count; i++) {
		output_text(out, i ? ",[" : "[");
		output_json_string(out, labels->list.items[i].name);
		output_char(out, ',');
		output_json_string(out, labels->list.items[i].module);
		output_printf(out, ",%d]", labels->list.items[i].kind);
	}
	output_char(out, ']');
}

static int compare_cells(const void *left, const void *right)
{
	const struct page_cell *a = left, *b = right;

	if (a->track != b->track)
		return COMPARE(a->track, b->track);
	return a->slice != b->slice ? COMPARE(a->slice, b->slice) : COMPARE(a->path, b->path);
}

/* Variable-length numbers, a column at a time and mostly as differences, which compress well. */
static void encode_tables(const struct page *page, struct buffer *out)
{
	const struct page_cell *cells = page->cells.items;
	const struct path *paths = page->paths.list.items;

	buffer_add_uleb128(out, MAX(page->paths.list.count, 1));
	for (size_t i = 1; i < page->paths.list.count; i++)
		buffer_add_uleb128(out, i - paths[i].parent);
	for (size_t i = 1; i < page->paths.list.count; i++)
		buffer_add_uleb128(out, paths[i].label);
	buffer_add_uleb128(out, page->cells.count);
	for (size_t i = 0; i < page->cells.count; i++)
		buffer_add_uleb128(out, cells[i].track - (i ? cells[i - 1].track : 0));
	for (size_t i = 0; i < page->cells.count; i++)
		buffer_add_uleb128(out, cells[i].slice);
	for (size_t i = 0; i < page->cells.count; i++) {
		bool follows = i && cells[i].track == cells[i - 1].track &&
			       cells[i].slice == cells[i - 1].slice;

		buffer_add_uleb128(out, cells[i].path - (follows ? cells[i - 1].path : 0));
	}
	for (size_t i = 0; i < page->cells.count; i++)
		buffer_add_uleb128(out, cells[i].weight);
}

static void write_base64(struct output *out, const uint8_t *bytes, size_t size_bytes)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

	for (size_t at = 0; at < size_bytes; at += 3) {
		size_t taken = MIN(size_bytes - at, 3);
		char group[4] = { '=', '=', '=', '=' };
		uint32_t bits = 0;

		for (size_t i = 0; i < 3; i++)
			bits = bits << 8 | (i < taken ? bytes[at + i] : 0);
		for (size_t i = 0; i <= taken; i++)
			group[i] = digits[bits >> (18 - 6 * i) & 0x3f];
		output_bytes(out, group, sizeof(group));
	}
}

int page_end(struct output *out, struct page *page)
{
	struct buffer tables = { 0 };
	int result;

	array_sort(&page->cells, compare_cells);
	encode_tables(page, &tables);
	result = deflate_to_gzip(&tables);
	output_text(out, ",\n\"tables\":\"");
	write_base64(out, tables.bytes, tables.size_bytes);
	output_text(out, "\"}");
	output_text(out, page_tail);
	buffer_free(&tables);
	return result;
}

void page_free(struct page *page)
{
	labels_free(&page->labels);
	paths_free(&page->paths);
	array_free(&page->cells);
}
