/* Where a function's frame pointer lies, for a stack that came without that register. */
#include "unwind/x86.h"

#define PROLOGUE_MAX_BYTES 256

bool x86_place_frame_pointer(const struct abi *abi, const struct site *site, uint64_t *distance)
{
	const struct symbol *function = image_symbol(site->image, site_lookup_offset(site), 0);
	uint8_t code[PROLOGUE_MAX_BYTES];
	size_t size_bytes, at = 0;
	bool is_set = false;

	if (!function)
		return false;
	size_bytes = image_read(site->image, function->offset, code,
				MIN(sizeof(code), site->offset - function->offset));
	for (*distance = 0; at < size_bytes;) {
		struct x86_instruction next =
			x86_decode(code + at, size_bytes - at, abi->arch == ARCH_X86_64);

		if (next.effect == X86_UNKNOWN)
			return false;
		at += next.size_bytes;
		if (next.effect == X86_SP_TO_BP)
			is_set = true;
		else if (is_set && next.effect == X86_PUSH)
			*distance += abi->word_bytes;
		else if (is_set && next.effect == X86_ADD_SP)
			*distance -= (uint64_t)next.operand;
		else if (is_set && next.effect != X86_OTHER)
			break;
	}
	return is_set;
}
