/* Ordinary code with short blocks and many calls: about 700 million instructions. */
#include <stdio.h>
#include <stdlib.h>

enum {
	ROUNDS = 6,
	SORTED = 200000,
	PRINTED = 30000,
};

static int compare(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

int main(void)
{
	static int numbers[SORTED];
	unsigned int seed = 1;
	char text[32];
	long total = 0;

	for (int round = 0; round < ROUNDS; round++) {
		for (int i = 0; i < SORTED; i++)
			numbers[i] = rand_r(&seed);
		qsort(numbers, SORTED, sizeof(*numbers), compare);
		for (int i = 0; i < PRINTED; i++)
			total += snprintf(text, sizeof(text), "%d", numbers[i]);
	}
	return !total;
}
