/* A perf map. Its names also reach the demanglers. */
#include "jit_names.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
	sandbox_write("perf-7.map", data, size_bytes);
	jit_check_names(NULL);
	return 0;
}
