/* What the targets for perf maps and jitdumps share: names are looked up, saved and read back. */
#ifndef FUZZ_JIT_NAMES_H
#define FUZZ_JIT_NAMES_H

#include <ctype.h>

#include "process.h"

enum {
	JIT_START = 0x1000,
	JIT_BYTES = 0x4000,
	JIT_STEP_BYTES = 0x208,
	DUMP_ADDRESS = 0x100000,
};

static inline void jit_look_up(struct machine *machine)
{
	struct space *space = process_map(machine, "//anon", JIT_START, JIT_BYTES);
	struct source_frame frames[SOURCE_FRAMES_MAX];

	for (uint64_t at = JIT_START; at < JIT_START + JIT_BYTES; at += JIT_STEP_BYTES) {
		struct image *image = space_find(space, at)->image;
		const struct symbol *symbol = image_symbol(image, at, at / 32);

		for (const char *name = symbol ? symbol->name : ""; *name; name++) {
			if (iscntrl((uint8_t)*name))
				abort();
		}
		image_source(image, at, true, frames);
		machine_mark_sample(machine, &(struct sonde_sample){ .fields = PERF_SAMPLE_IP,
								     .misc = PERF_RECORD_MISC_USER,
								     .pid = PROCESS_ID,
								     .tid = PROCESS_ID,
								     .ip = at });
	}
}

/* `dump` is NULL for a process that has only a perf map. */
static inline void jit_check_names(const char *dump)
{
	struct machine *recorder = process_new(ARCH_X86_64), *reader = process_new(ARCH_X86_64);
	struct buffer saved = { 0 };

	if (dump)
		process_map(recorder, dump, DUMP_ADDRESS, JIT_BYTES);
	jit_look_up(recorder);
	if (machine_save_symbols(recorder, &saved) ||
	    machine_load_symbols(reader, saved.bytes, saved.size_bytes, NULL))
		abort();
	jit_look_up(reader);
	machine_free(recorder);
	machine_free(reader);
	buffer_free(&saved);
}

#endif
