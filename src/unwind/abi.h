/* What the unwinder knows about one architecture. */
#ifndef UNWIND_ABI_H
#define UNWIND_ABI_H

#include "base/array.h"
#include "base/cursor.h"
#include "symbols/image.h"
#include "unwind/rule.h"

/* A place in the code of an image. */
struct site {
	struct image *image;
	uint64_t offset;
	bool exact; /* the next instruction of an interrupted frame, and not a return address */
};

/* The offset whose function and rules apply: a call may be a function's last instruction. */
static inline uint64_t site_lookup_offset(const struct site *site)
{
	return site->offset - !site->exact;
}

/* Reads the code at a distance from a site. Returns false unless all of it is there. */
static inline bool site_read(const struct site *site, int64_t distance, void *bytes,
			     size_t size_bytes)
{
	return image_read(site->image, site->offset + (uint64_t)distance, bytes, size_bytes) ==
	       size_bytes;
}

#define SITE_PATTERN_MAX_BYTES 16

static inline bool site_matches(const struct site *site, int64_t distance, const void *pattern,
				size_t size_bytes)
{
	uint8_t code[SITE_PATTERN_MAX_BYTES];

	return size_bytes <= sizeof(code) && site_read(site, distance, code, size_bytes) &&
	       !memcmp(code, pattern, size_bytes);
}

struct abi {
	enum arch arch;
	const struct abi *compat; /* of the 32-bit tasks of this kernel, or NULL */
	uint8_t word_bytes;
	uint8_t register_count;
	uint8_t perf_registers[REGISTERS_MAX]; /* the bit of sample_regs_user for each */
	uint8_t perf_pc;
	uint8_t pc, sp, fp, link; /* DWARF numbers, or NO_REGISTER */
	uint8_t cfa_bias_bytes;	  /* how far the CFA lies above the caller's stack pointer */
	/* A frame record lies anywhere in its frame, so it does not tell the stack pointer. */
	bool floating_record;
	bool signs_addresses;
	uint64_t address_mask; /* the bits of a return address that are the address */

	struct rule at_entry;	      /* holds at a function's first instruction */
	struct rule by_frame_pointer; /* for code without rules */

	/* The hooks fill in a zeroed rule and return true, or leave it and return false. */

	/* Knows signal trampolines and the like by their code. It outranks call frame information,
	 * which is looked up before the return address and so may belong to a neighbour. */
	bool (*recognize)(const struct site *site, struct rule *rule);
	bool marks_trampolines; /* where .eh_frame covers a signal trampoline, it says that it is
				   one */
	/* Works out a rule for code without call frame information. May be NULL. */
	bool (*derive)(const struct site *site, struct rule *rule);
	bool (*follows_call)(const struct site *site);
	/* Whether the function is about to point the frame pointer at its record. May be NULL. */
	bool (*before_record)(const struct site *site);
	/* Finds from the function's prologue how far above the stack pointer its frame pointer
	 * lies. May be NULL. */
	bool (*place_frame_pointer)(const struct abi *abi, const struct site *site,
				    uint64_t *distance);
	/* Whether these bytes hold the C library's loop that ends a thread. May be NULL. */
	bool (*ends_thread)(const uint8_t *code, size_t size_bytes);
};

/* For a frame pointer that points at its saved value, with the return address above that. */
#define FRAME_RECORD_RULE(fp, word_bytes)                                                        \
	{                                                                                        \
		.kind = RULE_STEP, .plain = true, .assumed = true, .has_record = true,           \
		.save_count = 1,                                                                 \
		.cfa = { .kind = LOCATION_REGISTER, .base = (fp), .offset = 2 * (word_bytes) },  \
		.return_address = { .kind = LOCATION_AT_CFA, .offset = -(word_bytes) },          \
		.saves = {                                                                       \
			{ .kind = LOCATION_AT_CFA, .target = (fp), .offset = -2 * (word_bytes) } \
		},                                                                               \
	}

#define LINK_REGISTER_RULE(sp, link, cfa_bias_bytes)                                            \
	{                                                                                       \
		.kind = RULE_STEP, .guessed = true,                                             \
		.cfa = { .kind = LOCATION_REGISTER, .base = (sp), .offset = (cfa_bias_bytes) }, \
		.return_address = { .kind = LOCATION_REGISTER, .base = (link) },                \
	}

extern const struct abi abi_x86_64, abi_i386, abi_arm64, abi_arm, abi_s390x;

#endif
