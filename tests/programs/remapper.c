/* Usage: remapper COUNT. Maps its own file as code so many times, then works for a moment. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>

int main(int argc, char **argv)
{
	int fd = open(argv[0], O_RDONLY);

	for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : 0; left > 0; left--) {
		munmap(mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, fd, 0), 1);
		for (volatile int i = 0; i < 1000; i++)
			continue;
	}
	for (volatile int i = 0; i < 30000000; i++)
		continue;
	return 0;
}
