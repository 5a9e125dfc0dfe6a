/* Counts the instructions in ETMv4 trace with the OpenCSD library, at its best: the images are in
 * memory, and the callback only adds.
 *
 *	opencsd_peer TRACE CONFIGR TRACEIDR IDR0 IDR1 IDR2 [IMAGE ADDRESS]...
 */
#include <opencsd/c_api/opencsd_c_api.h>
#include <stdio.h>
#include <stdlib.h>

enum {
	FIRST_IMAGE = 7
};

static uint8_t *load(const char *path, uint32_t *size_bytes)
{
	FILE *file = fopen(path, "rb");
	uint8_t *bytes;

	if (!file || fseek(file, 0, SEEK_END))
		exit(1);
	*size_bytes = (uint32_t)ftell(file);
	rewind(file);
	bytes = malloc(*size_bytes);
	if (!bytes || fread(bytes, 1, *size_bytes, file) != *size_bytes)
		exit(1);
	fclose(file);
	return bytes;
}

static ocsd_datapath_resp_t count(const void *context, const ocsd_trc_index_t index,
				  const uint8_t id, const ocsd_generic_trace_elem *element)
{
	(void)index;
	(void)id;
	if (element->elem_type == OCSD_GEN_TRC_ELEM_INSTR_RANGE)
		*(unsigned long long *)context += element->num_instr_range;
	return OCSD_RESP_CONT;
}

static dcd_tree_handle_t make_decoder(int argc, char **argv, unsigned long long *instructions)
{
	dcd_tree_handle_t tree =
		ocsd_create_dcd_tree(OCSD_TRC_SRC_FRAME_FORMATTED, OCSD_DFRMTR_FRAME_MEM_ALIGN);
	ocsd_etmv4_cfg config = { .reg_configr = strtoul(argv[2], NULL, 0),
				  .reg_traceidr = strtoul(argv[3], NULL, 0),
				  .reg_idr0 = strtoul(argv[4], NULL, 0),
				  .reg_idr1 = strtoul(argv[5], NULL, 0),
				  .reg_idr2 = strtoul(argv[6], NULL, 0),
				  .arch_ver = ARCH_V8,
				  .core_prof = profile_CortexA };
	unsigned char id;

	if (ocsd_dt_create_decoder(tree, OCSD_BUILTIN_DCD_ETMV4I, OCSD_CREATE_FLG_FULL_DECODER,
				   &config, &id) ||
	    ocsd_dt_set_gen_elem_outfn(tree, count, instructions))
		exit(1);
	for (int i = FIRST_IMAGE; i + 1 < argc; i += 2) {
		uint32_t size_bytes;
		const uint8_t *bytes = load(argv[i], &size_bytes);

		if (ocsd_dt_add_buffer_mem_acc(tree, strtoull(argv[i + 1], NULL, 0),
					       OCSD_MEM_SPACE_ANY, bytes, size_bytes))
			exit(1);
	}
	return tree;
}

int main(int argc, char **argv)
{
	unsigned long long instructions = 0;
	uint32_t size_bytes, used_bytes;
	dcd_tree_handle_t tree;
	uint8_t *trace;

	if (argc < FIRST_IMAGE)
		return 2;
	tree = make_decoder(argc, argv, &instructions);
	trace = load(argv[1], &size_bytes);
	for (uint32_t at = 0; at < size_bytes; at += used_bytes) {
		if (OCSD_DATA_RESP_IS_FATAL(ocsd_dt_process_data(
			    tree, OCSD_OP_DATA, at, size_bytes - at, trace + at, &used_bytes)))
			break;
	}
	ocsd_dt_process_data(tree, OCSD_OP_EOT, 0, 0, NULL, NULL);
	printf("%llu\n", instructions);
	free(trace);
	return 0;
}
