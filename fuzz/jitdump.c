/* A jitdump. */
#include "jit_names.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
	sandbox_write("jit-7.dump", data, size_bytes);
	jit_check_names("/jit-7.dump");
	return 0;
}
