/* Just enough of the instruction set to step over code and to see what happens to the stack. */
#include "unwind/x86.h"

/* The operands of each opcode, in the layout of the manuals' opcode maps:
 *   .  none           m  ModRM               b  8 bits       B  ModRM and 8 bits
 *   w  16 bits        z  16 or 32 bits       Z  ModRM and z  v  z, or 64 bits with REX.W
 *   a  an address     t  ModRM, and an immediate for TEST    p  a prefix     !  not followed
 */
static const char one_byte_map[] = "mmmmbz!!mmmmbz!!"
				   "mmmmbz!!mmmmbz!!"
				   "mmmmbzp!mmmmbzp!"
				   "mmmmbzp!mmmmbzp!"
				   "................"
				   "................"
				   "!!!mppppzZbB...."
				   "bbbbbbbbbbbbbbbb"
				   "BZ!Bmmmmmmmmmmmm"
				   "..........!....."
				   "aaaa....bz......"
				   "bbbbbbbbvvvvvvvv"
				   "BBw.!!BZ!.!!!b!!"
				   "mmmm!!!.mmmmmmmm"
				   "bbbb!!!!zz!b!!!!"
				   "p!pp!.tt......mm";
static const char two_byte_map[] = "mmmm!.!!!!!!!m!!"
				   "mmmmmmmmmmmmmmmm"
				   "!!!!!!!!mmmmmmmm"
				   "!.!..!!!!!!!!!!!"
				   "mmmmmmmmmmmmmmmm"
				   "mmmmmmmmmmmmmmmm"
				   "mmmmmmmmmmmmmmmm"
				   "BBBBmmm.mmmmmmmm"
				   "zzzzzzzzzzzzzzzz"
				   "mmmmmmmmmmmmmmmm"
				   "!!.mBm!!!!!mBmmm"
				   "mmmmmmmmm!Bmmmmm"
				   "mmBmBBBm........"
				   "mmmmmmmmmmmmmmmm"
				   "mmmmmmmmmmmmmmmm"
				   "mmmmmmmmmmmmmmm!";

enum map {
	MAP_ONE_BYTE,
	MAP_0F,
	MAP_0F38,
	MAP_0F3A
};
enum {
	REX_B = 1,
	REX_X = 2,
	REX_R = 4,
	REX_W = 8,
	REX = 0x40
};
enum {
	MOD_NO_OFFSET,
	MOD_OFFSET_8,
	MOD_OFFSET_32,
	MOD_REGISTER
};
enum {
	RM_SIB = 4,
	RM_ABSOLUTE = 5,
	SIB_ONLY_SP = 0x24
};
/* The operations that the `reg` field selects. */
enum {
	GROUP1_ADD = 0,
	GROUP1_SUB = 5,
	GROUP1_CMP = 7
};
enum {
	GROUP3_LAST_TEST = 1
};
enum {
	GROUP5_CALL = 2,
	GROUP5_FAR_CALL,
	GROUP5_JMP,
	GROUP5_FAR_JMP,
	GROUP5_PUSH
};

enum opcode {
	OP_ESCAPE = 0x0f,
	OP_ESCAPE_38 = 0x38,
	OP_ESCAPE_3A = 0x3a,
	OP_FIRST_CMP = 0x38,
	OP_PUSH = 0x50,
	OP_POP = 0x58,
	OP_EVEX = 0x62,
	OP_OPERAND_SIZE = 0x66,
	OP_PUSH_32 = 0x68,
	OP_PUSH_8 = 0x6a,
	OP_BRANCH_8 = 0x70,
	OP_0F_BRANCH_32 = 0x80,
	OP_GROUP1_32 = 0x81,
	OP_GROUP1_8 = 0x83,
	OP_XCHG = 0x87,
	OP_MOV_TO_RM = 0x89,
	OP_MOV_TO_REG = 0x8b,
	OP_LEA = 0x8d,
	OP_POP_RM = 0x8f,
	OP_PUSHF = 0x9c,
	OP_POPF = 0x9d,
	OP_RET_16 = 0xc2,
	OP_RET = 0xc3,
	OP_VEX_3 = 0xc4,
	OP_VEX_2 = 0xc5,
	OP_LEAVE = 0xc9,
	OP_LOOP = 0xe0,
	OP_CALL = 0xe8,
	OP_JMP_32 = 0xe9,
	OP_JMP_8 = 0xeb,
	OP_GROUP3_8 = 0xf6,
	OP_GROUP5 = 0xff,
};

#define INDIRECT_CALL_MAX_BYTES 7

struct fields {
	enum map map;
	uint8_t opcode, rex, mod, reg, rm, sib;
	bool short_operand;
	int64_t displacement, immediate;
};

static int64_t take_signed(struct cursor *code, unsigned int size_bytes)
{
	switch (size_bytes) {
	case 1:
		return (int8_t)cursor_u8(code);
	case 2:
		return (int16_t)cursor_u16(code);
	case 4:
		return (int32_t)cursor_u32(code);
	default:
		return (int64_t)cursor_u64(code);
	}
}

static void take_opcode(struct cursor *code, bool long_mode, struct fields *fields)
{
	uint8_t byte = cursor_u8(code);

	for (; one_byte_map[byte] == 'p'; byte = cursor_u8(code))
		fields->short_operand |= byte == OP_OPERAND_SIZE;
	if (long_mode && (byte & 0xf0) == REX) {
		fields->rex = byte;
		byte = cursor_u8(code);
	}
	if (byte == OP_ESCAPE) {
		byte = cursor_u8(code);
		fields->map = byte == OP_ESCAPE_38   ? MAP_0F38
			      : byte == OP_ESCAPE_3A ? MAP_0F3A
						     : MAP_0F;
		if (fields->map != MAP_0F)
			byte = cursor_u8(code);
	} else if (byte == OP_VEX_2 || byte == OP_VEX_3 || byte == OP_EVEX) {
		uint8_t selector = cursor_u8(code) & 7;

		fields->map = byte == OP_VEX_2 || !selector ? MAP_0F : (enum map)selector;
		cursor_take(code, byte == OP_EVEX ? 2 : byte == OP_VEX_3);
		byte = cursor_u8(code);
	}
	fields->opcode = byte;
}

static void take_modrm(struct cursor *code, struct fields *fields)
{
	uint8_t byte = cursor_u8(code), base = byte & 7;

	fields->mod = byte >> 6;
	fields->reg = byte >> 3 & 7;
	fields->rm = base;
	if (fields->mod != MOD_REGISTER && base == RM_SIB) {
		fields->sib = cursor_u8(code);
		base = fields->sib & 7;
	}
	if (fields->mod == MOD_OFFSET_8)
		fields->displacement = take_signed(code, 1);
	else if (fields->mod == MOD_OFFSET_32 ||
		 (fields->mod == MOD_NO_OFFSET && base == RM_ABSOLUTE))
		fields->displacement = take_signed(code, 4);
}

static char operand_form(const struct fields *fields)
{
	if (fields->map == MAP_ONE_BYTE)
		return one_byte_map[fields->opcode];
	if (fields->map == MAP_0F)
		return two_byte_map[fields->opcode];
	return fields->map == MAP_0F3A ? 'B' : 'm';
}

static bool take_operands(struct cursor *code, bool long_mode, struct fields *fields)
{
	unsigned int full_bytes = fields->short_operand && !(fields->rex & REX_W) ? 2 : 4;
	char form = operand_form(fields);

	if (strchr("mBZt", form))
		take_modrm(code, fields);
	if (form == 't' && fields->reg <= GROUP3_LAST_TEST)
		form = fields->opcode == OP_GROUP3_8 ? 'b' : 'z';
	if (form == 'b' || form == 'B')
		fields->immediate = take_signed(code, 1);
	else if (form == 'w')
		fields->immediate = take_signed(code, 2);
	else if (form == 'z' || form == 'Z')
		fields->immediate = take_signed(code, full_bytes);
	else if (form == 'v')
		fields->immediate = take_signed(code, fields->rex & REX_W ? 8 : full_bytes);
	else if (form == 'a')
		fields->immediate = take_signed(code, long_mode ? 8 : 4);
	return form != '!' && form != 'p' && !code->overrun;
}

static struct x86_instruction effect(enum x86_effect kind, int64_t operand)
{
	return (struct x86_instruction){ .effect = kind, .operand = operand };
}

static struct x86_instruction effect_of_move(int to, int from)
{
	if (to == X86_SP)
		return effect(from == X86_BP ? X86_BP_TO_SP : X86_UNKNOWN, 0);
	return effect(to == X86_BP && from == X86_SP ? X86_SP_TO_BP : X86_OTHER, 0);
}

static struct x86_instruction effect_of_lea_to_sp(const struct fields *fields)
{
	if (fields->rex & (REX_B | REX_X))
		return effect(X86_UNKNOWN, 0);
	if (fields->rm == RM_SIB && fields->sib == SIB_ONLY_SP)
		return effect(X86_ADD_SP, fields->displacement);
	if (fields->rm == X86_BP && fields->mod != MOD_NO_OFFSET)
		return effect(X86_BP_TO_SP, fields->displacement);
	return effect(X86_UNKNOWN, 0);
}

static struct x86_instruction effect_of_group1_on_sp(const struct fields *fields)
{
	if (fields->reg == GROUP1_ADD)
		return effect(X86_ADD_SP, fields->immediate);
	if (fields->reg == GROUP1_SUB)
		return effect(X86_ADD_SP, -fields->immediate);
	return effect(fields->reg == GROUP1_CMP ? X86_OTHER : X86_UNKNOWN, 0);
}

static struct x86_instruction effect_of_group5(const struct fields *fields, bool long_mode)
{
	/* A 32-bit PLT finds its slots through a register. */
	bool fixed = (fields->mod == MOD_NO_OFFSET && fields->rm == RM_ABSOLUTE) ||
		     (!long_mode && fields->mod == MOD_OFFSET_32 && fields->rm != RM_SIB);

	switch (fields->reg) {
	case GROUP5_CALL:
		return effect(X86_CALL, -1);
	case GROUP5_JMP:
		return effect(fixed ? X86_JUMP_SLOT : X86_UNKNOWN, 0);
	case GROUP5_PUSH:
		return effect(X86_PUSH, 0);
	default:
		return effect(fields->reg < GROUP5_CALL ? X86_OTHER : X86_UNKNOWN, 0);
	}
}

static struct x86_instruction effect_of_one_byte(const struct fields *fields, bool long_mode)
{
	int high_rm = fields->rex & REX_B ? 8 : 0;
	int reg = fields->reg + (fields->rex & REX_R ? 8 : 0);
	int rm = fields->mod == MOD_REGISTER ? fields->rm + high_rm : -1;
	uint8_t opcode = fields->opcode;

	if ((opcode & ~7) == OP_PUSH)
		return effect(X86_PUSH, 0);
	if ((opcode & ~7) == OP_POP)
		return effect(X86_POP, (opcode & 7) + high_rm);
	if ((opcode & ~15) == OP_BRANCH_8 || (opcode & ~3) == OP_LOOP)
		return effect(X86_BRANCH, fields->immediate);
	/* Arithmetic on whole registers, where bit 1 says which operand is written. */
	if (opcode < OP_FIRST_CMP && (opcode & 5) == 1 && (opcode & 2 ? reg : rm) == X86_SP)
		return effect(X86_UNKNOWN, 0);
	switch (opcode) {
	case OP_PUSH_32:
	case OP_PUSH_8:
	case OP_PUSHF:
		return effect(X86_PUSH, 0);
	case OP_POP_RM:
	case OP_POPF:
		return effect(X86_POP, -1);
	case OP_GROUP1_32:
	case OP_GROUP1_8:
		return rm == X86_SP ? effect_of_group1_on_sp(fields) : effect(X86_OTHER, 0);
	case OP_XCHG:
		return effect(reg == X86_SP || rm == X86_SP ? X86_UNKNOWN : X86_OTHER, 0);
	case OP_MOV_TO_RM:
		return effect_of_move(rm, reg);
	case OP_MOV_TO_REG:
		return effect_of_move(reg, rm);
	case OP_LEA:
		return reg == X86_SP ? effect_of_lea_to_sp(fields) : effect(X86_OTHER, 0);
	case OP_RET:
	case OP_RET_16:
		return effect(X86_RETURN, 0);
	case OP_LEAVE:
		return effect(X86_LEAVE, 0);
	case OP_CALL:
		/* A call of the next instruction is how 32-bit code learns its own address. */
		return effect(fields->immediate ? X86_CALL : X86_PUSH, fields->immediate);
	case OP_JMP_32:
	case OP_JMP_8:
		return effect(X86_JUMP, fields->immediate);
	case OP_GROUP5:
		return effect_of_group5(fields, long_mode);
	default:
		return effect(X86_OTHER, 0);
	}
}

struct x86_instruction x86_decode(const uint8_t *code, size_t size_bytes, bool long_mode)
{
	struct cursor cursor = cursor_over(code, size_bytes, SWAP_LITTLE_ENDIAN);
	struct x86_instruction instruction = effect(X86_OTHER, 0);
	struct fields fields = { 0 };

	take_opcode(&cursor, long_mode, &fields);
	if (!take_operands(&cursor, long_mode, &fields))
		return effect(X86_UNKNOWN, 0);
	if (fields.map == MAP_ONE_BYTE)
		instruction = effect_of_one_byte(&fields, long_mode);
	else if (fields.map == MAP_0F && (fields.opcode & ~15) == OP_0F_BRANCH_32)
		instruction = effect(X86_BRANCH, fields.immediate);
	instruction.size_bytes = cursor.at - code;
	return instruction;
}

bool x86_follows_call(const struct site *site)
{
	uint8_t code[INDIRECT_CALL_MAX_BYTES];

	if (!site_read(site, -(int)sizeof(code), code, sizeof(code)))
		return false;
	/* Calls have the same lengths in both modes, if prefixes are left out. */
	for (size_t size_bytes = 2; size_bytes <= sizeof(code); size_bytes++) {
		struct x86_instruction call =
			x86_decode(code + sizeof(code) - size_bytes, size_bytes, false);

		if (call.effect == X86_CALL && call.size_bytes == size_bytes)
			return true;
	}
	return false;
}
