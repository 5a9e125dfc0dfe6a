#include "trace/opcodes.h"

#include "trace/bits.h"

enum {
	ORDINARY = 0,
	JUMP = TRACE_END_DIRECT,
	JUMP_IF = TRACE_END_DIRECT | TRACE_END_CONDITIONAL,
	CALL = TRACE_END_DIRECT | TRACE_END_CALL,
	INDIRECT = TRACE_END_INDIRECT,
	INDIRECT_CALL = TRACE_END_INDIRECT | TRACE_END_CALL,
	RETURN = TRACE_END_INDIRECT | TRACE_END_RETURN,
	ERET = TRACE_END_INDIRECT | TRACE_END_EXCEPTION_RETURN,
	WAYPOINT = TRACE_END_WAYPOINT,
};

/* How a direct branch encodes its target. */
enum form {
	NO_TARGET,
	A64_IMM26,
	A64_IMM19,
	A64_IMM14,
	A64_IMM9,
	A32_IMM24,
	A32_TO_T32,
	T32_IMM8,
	T32_IMM11,
	T32_COMPARE,
	T32_IMM20,
	T32_IMM24,
	T32_TO_A32,
	T32_LOOP_START,
	T32_LOOP_END,
};

/* The first match in a table counts. Each table ends with a pattern that matches everything. */
struct pattern {
	uint32_t mask;
	uint32_t value;
	uint8_t ending;
	uint8_t form;
	uint8_t needs; /* enum trace_optional_waypoints */
};

static const struct pattern a64[] = {
	{ 0xff000000, 0x54000000, JUMP_IF, A64_IMM19, 0 },    /* B.cond, BC.cond */
	{ 0xfc000000, 0x94000000, CALL, A64_IMM26, 0 },	      /* BL */
	{ 0xfc000000, 0x14000000, JUMP, A64_IMM26, 0 },	      /* B */
	{ 0x7e000000, 0x34000000, JUMP_IF, A64_IMM19, 0 },    /* CBZ, CBNZ */
	{ 0x7e000000, 0x36000000, JUMP_IF, A64_IMM14, 0 },    /* TBZ, TBNZ */
	{ 0xfffff000, 0xd65f0000, RETURN, 0, 0 },	      /* RET, RETAA, RETAASPPCR, ... */
	{ 0xfefff000, 0xd63f0000, INDIRECT_CALL, 0, 0 },      /* BLR, BLRAA, BLRAAZ, ... */
	{ 0xfefff000, 0xd61f0000, INDIRECT, 0, 0 },	      /* BR, BRAA, BRAAZ, ... */
	{ 0xfffff000, 0xd69f0000, ERET, 0, 0 },		      /* ERET, ERETAA, ERETAB */
	{ 0xfffffbff, 0xd6ff03e0, INDIRECT, 0, 0 },	      /* TEXIT */
	{ 0xffc0001f, 0x5500001f, RETURN, 0, 0 },	      /* RETAASPPC, RETABSPPC */
	{ 0x7e000000, 0x74000000, JUMP_IF, A64_IMM9, 0 },     /* CB<cc>, CBB<cc>, CBH<cc> */
	{ 0xfffff0ff, 0xd50330df, WAYPOINT, 0, 0 },	      /* ISB */
	{ 0xffffffdf, 0xd503205f, WAYPOINT, 0, TRACE_WAITS }, /* WFE, WFI */
	{ 0xffffffc0, 0xd5031000, WAYPOINT, 0, TRACE_WAITS }, /* WFET, WFIT */
	{ 0xffffffe0, 0xd5233060, WAYPOINT, 0, TRACE_TRANSACTIONS }, /* TSTART */
	{ 0 },
};

static const struct pattern a32_unconditional[] = {
	{ 0xfe000000, 0xfa000000, CALL, A32_TO_T32, 0 },	 /* BLX label */
	{ 0xfe500000, 0xf8100000, ERET, 0, 0 },			 /* RFE */
	{ 0xfff000f0, 0xf5700060, WAYPOINT, 0, 0 },		 /* ISB */
	{ 0xfff000e0, 0xf5700040, WAYPOINT, 0, TRACE_BARRIERS }, /* DSB, DMB */
	{ 0 },
};

static const struct pattern a32[] = {
	{ 0x0f000000, 0x0a000000, JUMP, A32_IMM24, 0 },	      /* B */
	{ 0x0f000000, 0x0b000000, CALL, A32_IMM24, 0 },	      /* BL */
	{ 0x0ff000ff, 0x0120001e, RETURN, 0, 0 },	      /* BX LR */
	{ 0x0ff000f0, 0x01200010, INDIRECT, 0, 0 },	      /* BX */
	{ 0x0ff000f0, 0x01200020, INDIRECT, 0, 0 },	      /* BXJ */
	{ 0x0ff000f0, 0x01200030, INDIRECT_CALL, 0, 0 },      /* BLX register */
	{ 0x0ff000ff, 0x0160006e, ERET, 0, 0 },		      /* ERET */
	{ 0x0e508000, 0x08508000, ERET, 0, 0 },		      /* LDM {..., PC}^ */
	{ 0x0e1f8000, 0x081d8000, RETURN, 0, 0 },	      /* LDM SP, {..., PC} */
	{ 0x0e10a000, 0x0810a000, RETURN, 0, 0 },	      /* LDM {..., SP, PC}: an APCS frame */
	{ 0x0e108000, 0x08108000, INDIRECT, 0, 0 },	      /* LDM {..., PC} */
	{ 0x0ffff000, 0x049df000, RETURN, 0, 0 },	      /* POP {PC} */
	{ 0x0e50f000, 0x0410f000, INDIRECT, 0, 0 },	      /* LDR PC, immediate */
	{ 0x0e50f010, 0x0610f000, INDIRECT, 0, 0 },	      /* LDR PC, register */
	{ 0x0ffffffe, 0x0320f002, WAYPOINT, 0, TRACE_WAITS }, /* WFE, WFI */
	{ 0x0fff0fff, 0x0e070f95, WAYPOINT, 0, 0 },	      /* CP15ISB */
	{ 0x0fff0fdf, 0x0e070f9a, WAYPOINT, 0, TRACE_BARRIERS }, /* CP15DSB, CP15DMB */
	{ 0x0d800000, 0x01000000, ORDINARY, 0, 0 },		 /* comparisons, MSR, MOVW, hints */
	{ 0x0e000090, 0x00000090, ORDINARY, 0, 0 }, /* multiplies, extra loads and stores */
	{ 0x0fffffff, 0x01a0f00e, RETURN, 0, 0 },   /* MOV PC, LR */
	{ 0x0c10f000, 0x0010f000, ERET, 0, 0 },	    /* SUBS PC, LR and the like */
	{ 0x0c10f000, 0x0000f000, INDIRECT, 0, 0 }, /* data processing into PC */
	{ 0 },
};

static const struct pattern t32_short[] = {
	{ 0xfe000000, 0xde000000, ORDINARY, 0, 0 },	      /* UDF, SVC */
	{ 0xf0000000, 0xd0000000, JUMP_IF, T32_IMM8, 0 },     /* B<c> */
	{ 0xf8000000, 0xe0000000, JUMP, T32_IMM11, 0 },	      /* B */
	{ 0xf5000000, 0xb1000000, JUMP_IF, T32_COMPARE, 0 },  /* CBZ, CBNZ */
	{ 0xfff80000, 0x47700000, RETURN, 0, 0 },	      /* BX LR, BXNS LR */
	{ 0xff800000, 0x47000000, INDIRECT, 0, 0 },	      /* BX */
	{ 0xff800000, 0x47800000, INDIRECT_CALL, 0, 0 },      /* BLX register */
	{ 0xff000000, 0xbd000000, RETURN, 0, 0 },	      /* POP {..., PC} */
	{ 0xffff0000, 0x46f70000, RETURN, 0, 0 },	      /* MOV PC, LR */
	{ 0xfd870000, 0x44870000, INDIRECT, 0, 0 },	      /* MOV PC, ADD PC */
	{ 0xffef0000, 0xbf200000, WAYPOINT, 0, TRACE_WAITS }, /* WFE, WFI */
	{ 0 },
};

static const struct pattern t32_wide[] = {
	{ 0xf800d000, 0xf000d000, CALL, T32_IMM24, 0 },		 /* BL */
	{ 0xf800d000, 0xf0009000, JUMP, T32_IMM24, 0 },		 /* B */
	{ 0xf800d001, 0xf000c000, CALL, T32_TO_A32, 0 },	 /* BLX label */
	{ 0xffcff001, 0xf00fc001, JUMP_IF, T32_LOOP_END, 0 },	 /* LE, LETP */
	{ 0xff80f001, 0xf000c001, JUMP_IF, T32_LOOP_START, 0 },	 /* WLS, WLSTP */
	{ 0xfff0d000, 0xf3c08000, INDIRECT, 0, 0 },		 /* BXJ */
	{ 0xfff0d000, 0xf3d08000, ERET, 0, 0 },			 /* SUBS PC, LR and ERET */
	{ 0xfff0d0f0, 0xf3b08060, WAYPOINT, 0, 0 },		 /* ISB */
	{ 0xfff0d0e0, 0xf3b08040, WAYPOINT, 0, TRACE_BARRIERS }, /* DSB, DMB */
	{ 0xfffffffe, 0xf3af8002, WAYPOINT, 0, TRACE_WAITS },	 /* WFE, WFI */
	{ 0xfb80d000, 0xf3808000, ORDINARY, 0, 0 },		 /* other control instructions */
	{ 0xf800d000, 0xf0008000, JUMP_IF, T32_IMM20, 0 },	 /* B<c> */
	{ 0xfff0ffe0, 0xe8d0f000, INDIRECT, 0, 0 },		 /* TBB, TBH */
	{ 0xffd00000, 0xe8100000, ERET, 0, 0 },			 /* RFEDB */
	{ 0xffd00000, 0xe9900000, ERET, 0, 0 },			 /* RFEIA */
	{ 0xffff0000, 0xe89f0000, ORDINARY, 0, 0 },		 /* CLRM */
	{ 0xfe5f8000, 0xe81d8000, RETURN, 0, 0 },		 /* LDM SP, {..., PC} */
	{ 0xfe508000, 0xe8108000, INDIRECT, 0, 0 },		 /* LDM {..., PC} */
	{ 0xffffff00, 0xf85dfb00, RETURN, 0, 0 },		 /* POP {PC} */
	{ 0xff70f000, 0xf850f000, INDIRECT, 0, 0 },		 /* LDR PC */
	{ 0xffff0fff, 0xee070f95, WAYPOINT, 0, 0 },		 /* CP15ISB */
	{ 0xffff0fdf, 0xee070f9a, WAYPOINT, 0, TRACE_BARRIERS }, /* CP15DSB, CP15DMB */
	{ 0 },
};

enum {
	CONDITION_ALWAYS = 0xe,
	CONDITION_NONE = 0xf,
	FIRST_WIDE_PREFIX = 0xe8
};

static uint64_t t32_wide_offset(uint32_t opcode, bool conditional)
{
	uint32_t s = bit_of(opcode, 26), j1 = bit_of(opcode, 13), j2 = bit_of(opcode, 11);
	uint32_t low = bits_of(opcode, 10, 0) << 1;

	if (conditional)
		return extend_sign(
			s << 20 | j2 << 19 | j1 << 18 | bits_of(opcode, 21, 16) << 12 | low, 21);
	return extend_sign(s << 24 | (uint32_t)(j1 == s) << 23 | (uint32_t)(j2 == s) << 22 |
				   bits_of(opcode, 25, 16) << 12 | low,
			   25);
}

static uint64_t t32_loop_offset(uint32_t opcode)
{
	return bits_of(opcode, 10, 1) << 2 | bits_of(opcode, 11, 11) << 1;
}

static uint64_t target_of(enum form form, uint32_t opcode, uint64_t address)
{
	uint64_t a32_pc = address + 8, t32_pc = address + 4;

	switch (form) {
	case A64_IMM26:
		return address + extend_sign(bits_of(opcode, 25, 0), 26) * 4;
	case A64_IMM19:
		return address + extend_sign(bits_of(opcode, 23, 5), 19) * 4;
	case A64_IMM14:
		return address + extend_sign(bits_of(opcode, 18, 5), 14) * 4;
	case A64_IMM9:
		return address + extend_sign(bits_of(opcode, 13, 5), 9) * 4;
	case A32_IMM24:
		return a32_pc + extend_sign(bits_of(opcode, 23, 0), 24) * 4;
	case A32_TO_T32:
		return a32_pc +
		       extend_sign(bits_of(opcode, 23, 0) << 1 | bit_of(opcode, 24), 25) * 2;
	case T32_IMM8:
		return t32_pc + extend_sign(bits_of(opcode, 23, 16), 8) * 2;
	case T32_IMM11:
		return t32_pc + extend_sign(bits_of(opcode, 26, 16), 11) * 2;
	case T32_COMPARE:
		return t32_pc + (bits_of(opcode, 25, 25) << 6 | bits_of(opcode, 23, 19) << 1);
	case T32_IMM20:
		return t32_pc + t32_wide_offset(opcode, true);
	case T32_IMM24:
		return t32_pc + t32_wide_offset(opcode, false);
	case T32_TO_A32:
		return (t32_pc & ~UINT64_C(3)) + t32_wide_offset(opcode, false);
	case T32_LOOP_START:
		return t32_pc + t32_loop_offset(opcode);
	case T32_LOOP_END:
		return t32_pc - t32_loop_offset(opcode);
	default:
		return 0;
	}
}

static const struct pattern *table_for(enum trace_isa isa, uint32_t opcode)
{
	if (isa == TRACE_A64)
		return a64;
	if (isa == TRACE_A32)
		return bits_of(opcode, 31, 28) == CONDITION_NONE ? a32_unconditional : a32;
	return bits_of(opcode, 31, 24) >= FIRST_WIDE_PREFIX ? t32_wide : t32_short;
}

struct trace_opcode_class trace_classify(enum trace_isa isa, uint32_t opcode, uint64_t address,
					 unsigned int optional_waypoints)
{
	const struct pattern *pattern = table_for(isa, opcode);
	struct trace_opcode_class found = { .target_isa = (uint8_t)isa };

	while ((opcode & pattern->mask) != pattern->value)
		pattern++;
	if (!pattern->ending || (pattern->needs & ~optional_waypoints))
		return found;
	found.ending = pattern->ending;
	found.target = target_of(pattern->form, opcode, address);
	if (isa != TRACE_A64)
		found.target = (uint32_t)found.target;
	if (isa == TRACE_A32 && bits_of(opcode, 31, 28) < CONDITION_ALWAYS)
		found.ending |= TRACE_END_CONDITIONAL;
	if (pattern->form == A32_TO_T32)
		found.target_isa = TRACE_T32;
	if (pattern->form == T32_TO_A32)
		found.target_isa = TRACE_A32;
	return found;
}

unsigned int trace_it_length(uint32_t opcode)
{
	enum {
		IT_OR_HINT = 0xbf
	};
	uint32_t mask = bits_of(opcode, 19, 16);

	if (bits_of(opcode, 31, 24) != IT_OR_HINT || !mask)
		return 0;
	return 4 - (unsigned int)__builtin_ctz(mask);
}
