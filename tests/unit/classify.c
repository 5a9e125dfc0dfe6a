/* Reads lines of "ISA ADDRESS OPCODE" and prints "ENDING TARGET" for each, all in hexadecimal. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "trace/opcodes.h"

int main(void)
{
	char line[80], *at;

	while (fgets(line, sizeof(line), stdin)) {
		enum trace_isa isa = (enum trace_isa)strtoul(line, &at, 16);
		uint64_t address = strtoull(at, &at, 16);
		struct trace_opcode_class found =
			trace_classify(isa, (uint32_t)strtoul(at, &at, 16), address,
				       TRACE_WAITS | TRACE_TRANSACTIONS);

		printf("%x %" PRIx64 "\n", found.ending, found.target);
	}
	return 0;
}
