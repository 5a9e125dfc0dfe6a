/* The AUXTRACE_INFO record of cs_etm: each CPU's trace registers. */
#include <inttypes.h>
#include <stdio.h>

#include "base/cursor.h"
#include "profile/cs_etm.h"

#define MAGIC_ETM3 0x3030303030303030U
#define MAGIC_ETM4 0x4040404040404040U
#define MAGIC_ETE 0x5050505050505050U

enum {
	AUXTRACE_TYPE_CS_ETM = 3,
	LATEST_VERSION = 2,
	CPUS_MAX = 1 << 14,
	TRACE_ID_MASK = 0x7f,
	HARDWARE_ID_SINK_SHIFT = 8,
	HARDWARE_ID_MINOR_SHIFT = 56,
	CONFIGR_VMID = 1 << 7,
	CONFIGR_VMID_IS_CONTEXT = 1 << 15,
	TIMESTAMPS_VIRTUAL = 1,
};

enum etm3_parameter {
	ETM3_CR,
	ETM3_TRACEIDR,
	ETM3_CCER,
	ETM3_IDR,
	ETM3_PARAMETERS
};

enum etm4_parameter {
	ETM4_CONFIGR,
	ETM4_TRACEIDR,
	ETM4_IDR0,
	ETM4_IDR1,
	ETM4_IDR2,
	ETM4_IDR8,
	ETM4_AUTHSTATUS,
	ETM4_PARAMETERS,
	ETM4_TS_SOURCE = ETM4_PARAMETERS,
	ETE_DEVARCH = ETM4_PARAMETERS,
	ETE_TS_SOURCE,
	KNOWN_PARAMETERS
};

static void configure(struct capture_source *source, uint64_t magic, const uint64_t *values)
{
	bool ete = magic == MAGIC_ETE;
	struct trace_registers old = { .cr = (uint32_t)values[ETM3_CR],
				       .ccer = (uint32_t)values[ETM3_CCER],
				       .idr = (uint32_t)values[ETM3_IDR] };
	struct trace_registers new = { .configr = (uint32_t)values[ETM4_CONFIGR],
				       .idr0 = (uint32_t)values[ETM4_IDR0],
				       .idr1 = (uint32_t)values[ETM4_IDR1],
				       .idr2 = (uint32_t)values[ETM4_IDR2],
				       .idr8 = (uint32_t)values[ETM4_IDR8],
				       .devarch = ete ? (uint32_t)values[ETE_DEVARCH] : 0 };

	if (magic == MAGIC_ETM3) {
		source->config = trace_config_from(TRACE_ETM3, &old);
		source->id = values[ETM3_TRACEIDR] & TRACE_ID_MASK;
	} else {
		source->config = trace_config_from(ete ? TRACE_ETE : TRACE_ETM4, &new);
		source->id = values[ETM4_TRACEIDR] & TRACE_ID_MASK;
		source->tid_in_vmid =
			(new.configr &CONFIGR_VMID) && (new.configr &CONFIGR_VMID_IS_CONTEXT);
		source->kernel_timestamps =
			values[ete ? ETE_TS_SOURCE : ETM4_TS_SOURCE] == TIMESTAMPS_VIRTUAL;
	}
	source->protocol = trace_protocol_name(source->config.protocol);
}

/* Once any CPU has its ID from a record, the IDs in the metadata are only for old readers. */
static void apply_hardware_id(const struct cs_etm *etm, struct capture_source *source)
{
	uint64_t record = table_get(&etm->hardware_ids, source->cpu, 0);

	if (!etm->hardware_ids.count)
		return;
	source->id = record & TRACE_ID_MASK;
	if (record >> HARDWARE_ID_MINOR_SHIFT)
		source->sink = (uint32_t)(record >> HARDWARE_ID_SINK_SHIFT);
}

static int read_cpu(struct cs_etm *etm, struct cursor *cursor, uint64_t version)
{
	struct capture *capture = etm->capture;
	uint64_t magic = cursor_u64(cursor), cpu = cursor_u64(cursor);
	uint64_t least = magic == MAGIC_ETM3 ? ETM3_PARAMETERS : ETM4_PARAMETERS;
	uint64_t count = version ? cursor_u64(cursor) : least, values[KNOWN_PARAMETERS] = { 0 };
	const uint8_t *parameters = cursor_take_array(cursor, count, sizeof(uint64_t));
	struct capture_source source = { .decodable = true,
					 .buffer = CAPTURE_UNKNOWN,
					 .cpu = (uint32_t)cpu };
	char name[32];

	if (!parameters || count < least || cpu >= INT32_MAX ||
	    (magic != MAGIC_ETM3 && magic != MAGIC_ETM4 && magic != MAGIC_ETE))
		return -EBADMSG;
	for (size_t i = 0; i < MIN(count, COUNT_OF(values)); i++)
		values[i] = load_u64(parameters + i * sizeof(uint64_t), cursor->swap);
	configure(&source, magic, values);
	apply_hardware_id(etm, &source);
	source.kernel_timestamps &= reader_meta(etm->stream->reader)->time_conversion.present;
	snprintf(name, sizeof(name), "cpu%" PRIu64, cpu);
	source.name = arena_string(&capture->arena, name, strlen(name));
	return source.name && array_push(&capture->sources, source) ? 0 : -ENOMEM;
}

int cs_etm_read_info(struct cs_etm *etm, bool *snapshots, struct sonde_error *error)
{
	const struct meta *meta = reader_meta(etm->stream->reader);
	struct cursor cursor =
		cursor_over(meta->auxtrace_info.bytes, meta->auxtrace_info.size_bytes, meta->swap);
	uint32_t type = cursor_u32(&cursor), cpus;
	uint64_t version;
	int result = 0;

	if (type != AUXTRACE_TYPE_CS_ETM)
		return 0;
	/* This admits binaries of both Arm architectures, and keeps out this machine's own. */
	machine_learn_arch(etm->stream->machine, ARCH_ARM64);
	cursor_u32(&cursor);
	version = cursor_u64(&cursor);
	cpus = (uint32_t)cursor_u64(&cursor);
	*snapshots = cursor_u64(&cursor);
	if (version > LATEST_VERSION) {
		result = fail(error, ENOTSUP, "%s: version %" PRIu64 " of cs_etm is not supported",
			      etm->stream->path, version);
	} else {
		result = cursor.overrun || !cpus || cpus > CPUS_MAX ? -EBADMSG : 0;
		for (uint32_t i = 0; i < cpus && !result; i++)
			result = read_cpu(etm, &cursor, version);
		if (result != -EBADMSG)
			return result ? fail_memory(error) : 1;
		result = fail(error, EBADMSG,
			      "%s: the cs_etm registers in AUXTRACE_INFO are damaged",
			      etm->stream->path);
	}
	error_remedy(error, "--no-itrace reads the rest of the file");
	return result;
}
