/* How to get from a frame to its caller, at one address. Every source of rules compiles to this. */
#ifndef UNWIND_RULE_H
#define UNWIND_RULE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Registers go by their DWARF numbers. Only those that can hold addresses are followed. */
#define REGISTERS_MAX 32
#define NO_REGISTER 63

enum location_kind {
	LOCATION_LOST,
	LOCATION_AT_CFA,      /* in memory at CFA + offset */
	LOCATION_CFA,	      /* is CFA + offset */
	LOCATION_AT_REGISTER, /* in memory at base + offset */
	LOCATION_REGISTER,    /* is base + offset */
	LOCATION_AT_EXPRESSION,
	LOCATION_EXPRESSION, /* for both, `offset` is the number of the expression */
};

struct location {
	uint16_t kind;
	uint8_t target; /* the caller's register that is found here */
	uint8_t base;
	int32_t offset;
};

enum rule_kind {
	RULE_NONE, /* nothing is known, and frame pointers cannot be trusted */
	RULE_STEP,
	RULE_ROOT, /* the first frame of a thread */
};

/* Has no padding, so that equal rules have equal bytes. */
struct rule {
	uint8_t kind;
	uint8_t save_count;
	bool plain;	  /* the CFA is a register plus an offset, and every save is at the CFA */
	bool signal;	  /* the caller was interrupted; it made no call */
	bool guessed;	  /* holds only if it leads to an address that follows a call */
	bool assumed;	  /* stands for a frame pointer: other registers are lost */
	bool has_record;  /* the frame pointer points at its own saved value and the return address
			   */
	bool after_clone; /* the first frame of a new thread, if register 0 is zero */
	struct location cfa; /* the canonical frame address */
	struct location return_address;
	struct location saves[REGISTERS_MAX]; /* registers that are not listed keep their values */
};

static inline struct location location_at_cfa(int32_t offset)
{
	return (struct location){ .kind = LOCATION_AT_CFA, .offset = offset };
}

static inline struct location location_register(unsigned int base, int32_t offset)
{
	return (struct location){ .kind = LOCATION_REGISTER, .base = base, .offset = offset };
}

/* Returns where the rule says that a register is saved, or NULL. */
static inline const struct location *rule_saved(const struct rule *rule, unsigned int target)
{
	for (unsigned int i = 0; i < rule->save_count; i++)
		if (rule->saves[i].target == target)
			return &rule->saves[i];
	return NULL;
}

/* Adds or replaces the location of a register below REGISTERS_MAX. */
static inline void rule_save(struct rule *rule, unsigned int target, struct location location)
{
	const struct location *old = rule_saved(rule, target);

	location.target = target;
	rule->saves[old ? old - rule->saves : rule->save_count++] = location;
}

#endif
