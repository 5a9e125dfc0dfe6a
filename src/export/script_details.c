/* The rarer fields of `script`: data addresses, registers and branch stacks. */
#include <inttypes.h>

#include "export/script.h"

enum {
	NUMBER_WIDTH = 16,
	FLAGS_WIDTH = 22,
	BRANCH_MISPREDICTED = 1 << 0,
	BRANCH_PREDICTED = 1 << 1,
	BRANCH_IN_TRANSACTION = 1 << 2,
	BRANCH_ABORT = 1 << 3,
	BRANCH_CYCLES_SHIFT = 4,
	BRANCH_TYPE_SHIFT = 20,
};

/* Names are separated by commas, in the order of their bits. */
static const char *const register_names[] = {
	[ARCH_UNKNOWN] = "",
	[ARCH_X86_64] =
		"AX,BX,CX,DX,SI,DI,BP,SP,IP,FLAGS,CS,SS,DS,ES,FS,GS,R8,R9,R10,R11,R12,R13,R14,R15",
	[ARCH_I386] = "AX,BX,CX,DX,SI,DI,BP,SP,IP,FLAGS,CS,SS,DS,ES,FS,GS",
	[ARCH_ARM64] = "x0,x1,x2,x3,x4,x5,x6,x7,x8,x9,x10,x11,x12,x13,x14,x15,x16,x17,x18,x19,x20,"
		       "x21,x22,x23,x24,x25,x26,x27,x28,x29,lr,sp,pc",
	[ARCH_ARM] = "r0,r1,r2,r3,r4,r5,r6,r7,r8,r9,r10,fp,ip,sp,lr,pc",
	[ARCH_S390X] = "R0,R1,R2,R3,R4,R5,R6,R7,R8,R9,R10,R11,R12,R13,R14,R15,FP0,FP1,FP2,FP3,FP4,"
		       "FP5,FP6,FP7,FP8,FP9,FP10,FP11,FP12,FP13,FP14,FP15,MASK,PC",
};

static void print_nth(struct output *out, const char *names, unsigned int index, int width,
		      const char *otherwise)
{
	for (; index && *names; names++)
		index -= *names == ',';
	if (!*names)
		names = otherwise;
	output_printf(out, "%*.*s", width, (int)strcspn(names, ","), names);
}

/* Kernel and user addresses never overlap, so one that is in neither space is simply unknown. */
static struct site_range locate(struct script *script, const struct observation *seen,
				uint64_t address)
{
	enum privilege privilege =
		space_find(seen->task->space, address) ? PRIVILEGE_USER : PRIVILEGE_KERNEL;

	return sites_find(&script->sites, samples_space(&script->stream, seen->task, privilege),
			  address, privilege, seen->sample->time_ns);
}

/* Bit 0 of each part of a data source means "not available". */
static void print_source_part(struct output *out, const char *label, uint64_t bits,
			      const char *names)
{
	const char *joint = "";

	output_printf(out, "|%s ", label);
	if (!(bits >> 1))
		output_text(out, "N/A");
	for (unsigned int bit = 1; bits >> bit; bit++) {
		if (!(bits >> bit & 1))
			continue;
		output_text(out, joint);
		print_nth(out, names, bit - 1, 0, "?");
		joint = " ";
	}
}

static void print_data_source(struct output *out, uint64_t source)
{
	static const struct {
		const char *label;
		unsigned int shift, end;
		const char *names;
	} parts[] = {
		{ "OP", PERF_MEM_OP_SHIFT, PERF_MEM_LVL_SHIFT, "LOAD,STORE,PFETCH,EXEC" },
		{ "LVL", PERF_MEM_LVL_SHIFT, PERF_MEM_SNOOP_SHIFT,
		  "hit,miss,L1,LFB,L2,L3,Local RAM,Remote RAM (1 hop),Remote RAM (2 hops),"
		  "Remote Cache (1 hop),Remote Cache (2 hops),I/O,Uncached" },
		{ "SNP", PERF_MEM_SNOOP_SHIFT, PERF_MEM_LOCK_SHIFT, "None,Hit,Miss,HitM" },
		{ "TLB", PERF_MEM_TLB_SHIFT, PERF_MEM_LVLNUM_SHIFT, "hit,miss,L1,L2,Walker,Fault" },
		{ "LCK", PERF_MEM_LOCK_SHIFT, PERF_MEM_TLB_SHIFT, "Yes" },
		{ "BLK", PERF_MEM_BLK_SHIFT, PERF_MEM_HOPS_SHIFT, "Data,Addr" },
	};

	output_printf(out, "%*" PRIx64 " ", NUMBER_WIDTH, source);
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		print_source_part(out, parts[i].label,
				  (source & ((1ULL << parts[i].end) - 1)) >> parts[i].shift,
				  parts[i].names);
}

static bool counts_page_faults(const struct attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE && (attr->config == PERF_COUNT_SW_PAGE_FAULTS ||
						    attr->config == PERF_COUNT_SW_PAGE_FAULTS_MIN ||
						    attr->config == PERF_COUNT_SW_PAGE_FAULTS_MAJ);
}

int script_print_memory(struct script *script, const struct observation *seen, uint32_t fields)
{
	const struct sonde_sample *sample = seen->sample;

	if (fields & FIELD_ADDR) {
		output_hex(script->out, sample->addr, NUMBER_WIDTH);
		if (counts_page_faults(seen->attr) &&
		    script_print_place(script, locate(script, seen, sample->addr),
				       fields & ~FIELD_SRCLINE))
			return -ENOMEM;
	}
	if (fields & FIELD_DATA_SRC)
		print_data_source(script->out, sample->data_source);
	if (fields & FIELD_WEIGHT)
		output_decimal(script->out, sample->weight, NUMBER_WIDTH);
	if (fields & FIELD_INS_LAT)
		output_decimal(script->out, sample->weight2, NUMBER_WIDTH);
	return 0;
}

static void print_registers(const struct script *script, const struct sonde_registers *registers)
{
	const char *names =
		register_names[arch_from_name(reader_meta(script->stream.reader)->arch)];
	const uint64_t *value = registers->values;

	if (!registers->abi)
		return;
	output_printf(script->out, " ABI:%" PRIu64 " ", registers->abi);
	for (uint64_t mask = registers->mask; mask; mask &= mask - 1) {
		print_nth(script->out, names, (unsigned int)__builtin_ctzll(mask), 5, "unknown");
		output_printf(script->out, ":0x%" PRIx64 " ", *value++);
	}
}

static int print_branch_end(struct script *script, const struct observation *seen, uint64_t address,
			    enum script_field style, bool with_dso)
{
	struct site_range place = locate(script, seen, address);
	const struct sites *sites = &script->sites;
	const struct function *function;
	uint64_t offset;

	if (!place.count)
		return -ENOMEM;
	function = site_function(sites, site_outermost(sites, place.first));
	offset = sites->list.items[place.first].offset;
	if (style != FIELD_BRSTACKSYM)
		output_printf(script->out, "0x%" PRIx64, style == FIELD_BRSTACK ? address : offset);
	else if (function->name)
		output_printf(script->out, "%s+0x%" PRIx64, function->name,
			      offset - function->offset);
	else
		output_text(script->out, "[unknown]");
	if (with_dso)
		output_printf(script->out, "(%s)", site_module(sites, place.first)->path);
	output_char(script->out, '/');
	return 0;
}

static int print_branches(struct script *script, const struct observation *seen,
			  enum script_field style, bool with_dso)
{
	static const char types[] = "-,COND,UNCOND,IND,CALL,IND_CALL,RET,SYSCALL,SYSRET,COND_CALL,"
				    "COND_RET,ERET,IRQ,SERROR,NO_TX";

	for (uint32_t i = 0; i < seen->sample->branch_count; i++) {
		const struct sonde_branch *branch = &seen->sample->branches[i];
		unsigned int type = branch->flags >> BRANCH_TYPE_SHIFT & 0xf;
		uint64_t flags = branch->flags;

		output_repeat(script->out, ' ', style != FIELD_BRSTACKSYM);
		if (print_branch_end(script, seen, branch->from, style, with_dso) ||
		    print_branch_end(script, seen, branch->to, style, with_dso))
			return -ENOMEM;
		output_printf(script->out, "%c/%c/%c/%u/",
			      flags & BRANCH_PREDICTED	    ? 'P'
			      : flags & BRANCH_MISPREDICTED ? 'M'
							    : '-',
			      flags & BRANCH_IN_TRANSACTION ? 'X' : '-',
			      flags & BRANCH_ABORT ? 'A' : '-',
			      (uint16_t)(flags >> BRANCH_CYCLES_SHIFT));
		if (type)
			print_nth(script->out, types, type, 0, "-");
		output_char(script->out, ' ');
	}
	return 0;
}

static void print_page_size(struct output *out, uint64_t size_bytes)
{
	const char *unit = "BKMG";

	for (; size_bytes >= 1024 && unit[1]; size_bytes /= 1024)
		unit++;
	if (size_bytes)
		output_printf(out, " %" PRIu64 "%c", size_bytes, *unit);
	else
		output_text(out, " N/A");
}

int script_print_processor(struct script *script, const struct observation *seen, uint32_t fields)
{
	const struct sonde_sample *sample = seen->sample;
	uint32_t styles = fields & (FIELD_BRSTACK | FIELD_BRSTACKSYM | FIELD_BRSTACKOFF);

	if (fields & FIELD_IREGS)
		print_registers(script, &sample->interrupt_registers);
	if (fields & FIELD_UREGS)
		print_registers(script, &sample->user_registers);
	if (styles &&
	    print_branches(script, seen, (enum script_field)(styles & -styles), fields & FIELD_DSO))
		return -ENOMEM;
	if (fields & FIELD_PHYS_ADDR)
		output_hex(script->out, sample->physical_addr, NUMBER_WIDTH);
	if (fields & FIELD_DATA_PAGE_SIZE)
		print_page_size(script->out, sample->data_page_size_bytes);
	if (fields & FIELD_CODE_PAGE_SIZE)
		print_page_size(script->out, sample->code_page_size_bytes);
	return 0;
}

void script_print_flags(struct output *out, uint32_t flags)
{
	enum {
		CALL = BRANCH_IS_BRANCH | BRANCH_IS_CALL,
		RETURN = BRANCH_IS_BRANCH | BRANCH_IS_RETURN,
		ENDS = BRANCH_TRACE_BEGINS | BRANCH_TRACE_ENDS,
	};
	static const struct {
		uint32_t flags;
		const char *name;
	} names[] = {
		{ CALL, "call" },
		{ RETURN, "return" },
		{ BRANCH_IS_BRANCH | BRANCH_MAY_RETURN, "return" },
		{ BRANCH_IS_BRANCH | BRANCH_IS_CONDITIONAL, "jcc" },
		{ BRANCH_IS_BRANCH, "jmp" },
		{ CALL | BRANCH_IS_INTERRUPT, "int" },
		{ RETURN | BRANCH_IS_INTERRUPT, "iret" },
		{ CALL | BRANCH_IS_SYSCALL, "syscall" },
		{ RETURN | BRANCH_IS_SYSCALL, "sysret" },
		{ CALL | BRANCH_IS_ASYNC | BRANCH_IS_INTERRUPT, "hw int" },
	};
	const char *edge = flags & BRANCH_TRACE_BEGINS ? "tr strt " : "tr end  ", *name = "";

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		if (names[i].flags == (flags & ~ENDS))
			name = names[i].name;
	}
	output_text(out, "  ");
	if (flags & ENDS) {
		output_text(out, edge);
		name = (flags & ~ENDS) == BRANCH_IS_BRANCH ? "" : name;
	}
	output_padded(out, name, (flags & ENDS ? (int)strlen(edge) : 0) - FLAGS_WIDTH);
}

int script_print_branch(struct script *script, const struct observation *seen, uint32_t fields)
{
	uint64_t target = seen->sample->addr;

	if (fields & FIELD_IP) {
		output_char(script->out, ' ');
		output_hex(script->out, seen->sample->ip, NUMBER_WIDTH);
		if (script_print_place(script, seen->place, fields & ~FIELD_SRCLINE))
			return -ENOMEM;
	}
	if (fields & FIELD_ADDR) {
		output_text(script->out, " => ");
		output_hex(script->out, target, NUMBER_WIDTH);
		return script_print_place(script, locate(script, seen, target), fields);
	}
	return 0;
}

void script_print_gap(struct output *out, const struct observation *seen)
{
	const struct sonde_sample *sample = seen->sample;
	const uint64_t second_ns = 1000000000;

	output_printf(out,
		      " instruction trace error type 1 time %" PRIu64 ".%09" PRIu64
		      " cpu %d pid %d tid %d ip %#" PRIx64 " code %u: %s\n",
		      sample->time_ns / second_ns, sample->time_ns % second_ns,
		      (int32_t)sample->cpu, (int32_t)sample->pid, (int32_t)sample->tid, sample->ip,
		      seen->gap_code, seen->gap);
}
