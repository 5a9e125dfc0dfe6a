/* A small interpreter that sums up a message. Nearly every byte takes the same operation,
 * which a compiler cannot know without a profile. See docs/walkthrough-trace.md. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
	MESSAGE_BYTES = 4096,
	ROUNDS = 50,
	RARITY = 64,
};

typedef uint32_t operation_fn(uint32_t sum, uint8_t byte);

static uint32_t add(uint32_t sum, uint8_t byte)
{
	return sum * 31 + byte;
}

static uint32_t scramble(uint32_t sum, uint8_t byte)
{
	for (int bit = 0; bit < byte % 8; bit++)
		sum = sum >> 1 ^ (sum & 1 ? 0xedb88320 : 0);
	return sum;
}

static uint32_t reject(uint32_t sum, uint8_t byte)
{
	fprintf(stderr, "bad byte %d after the sum %x\n", byte, sum);
	exit(1);
}

static operation_fn *operations[UINT8_MAX + 1];

static uint32_t checksum(uint32_t sum, const uint8_t *message)
{
	for (int i = 0; i < MESSAGE_BYTES; i++)
		sum = operations[message[i]](sum, message[i]);
	return sum;
}

int main(void)
{
	static uint8_t message[MESSAGE_BYTES];
	uint32_t sum = 0;

	for (int byte = 0; byte <= UINT8_MAX; byte++)
		operations[byte] = byte % RARITY == RARITY - 1 ? scramble : add;
	operations[0] = reject;
	for (int i = 0; i < MESSAGE_BYTES; i++)
		message[i] = (uint8_t)(i * 37 % UINT8_MAX + 1);
	for (int round = 0; round < ROUNDS; round++)
		sum = checksum(sum, message);
	printf("%08x\n", sum);
	return 0;
}
