/* Runs a fuzz target on the files that the arguments name, without libFuzzer. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static int replay(const char *path)
{
	FILE *file = fopen(path, "rb");
	uint8_t *data = NULL;
	struct stat status;
	int result = -1;

	if (!file)
		return -1;
	if (!fstat(fileno(file), &status))
		data = malloc(status.st_size ? (size_t)status.st_size : 1);
	if (data)
		result = LLVMFuzzerTestOneInput(data, fread(data, 1, (size_t)status.st_size, file));
	free(data);
	fclose(file);
	return result;
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		fprintf(stderr, "%s\n", argv[i]);
		if (replay(argv[i]))
			return 1;
	}
	return 0;
}
