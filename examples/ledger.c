/* A program to trace: eight threads each make and sort a book of accounts. With the
 * argument "crash" it then looks up an account that does not exist, and "alone" starts no threads.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOT_INLINED __attribute__((noinline))

enum {
	THREADS = 8,
	ACCOUNTS = 200
};

struct account {
	char name[16];
	long balance;
};

static struct book {
	size_t count;
	struct account accounts[THREADS * ACCOUNTS];
} books[THREADS];

static int by_name(const void *one, const void *other)
{
	return strcmp(((const struct account *)one)->name, ((const struct account *)other)->name);
}

static void *fill_book(void *argument)
{
	struct book *book = argument;

	for (size_t i = 0; i < book->count; i++) {
		book->accounts[i].balance = (long)(i * 7919 % 10007);
		snprintf(book->accounts[i].name, sizeof(book->accounts[i].name), "account-%ld",
			 book->accounts[i].balance);
	}
	qsort(book->accounts, book->count, sizeof(struct account), by_name);
	return NULL;
}

NOT_INLINED static struct account *find_account(struct book *book, const char *name)
{
	for (size_t i = 0; i < book->count; i++) {
		if (!strcmp(book->accounts[i].name, name))
			return &book->accounts[i];
	}
	return NULL;
}

NOT_INLINED static long balance_of(struct book *book, const char *name)
{
	/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the fault to be traced */
	return find_account(book, name)->balance;
}

int main(int argc, char **argv)
{
	const char *how = argc > 1 ? argv[1] : "";
	const char *name = strcmp(how, "crash") ? "account-7919" : "nobody";
	size_t thread_count = strcmp(how, "alone") ? THREADS : 0;
	pthread_t threads[THREADS];
	struct book own = { .count = 20 };

	for (size_t i = 0; i < thread_count; i++) {
		books[i].count = (i + 1) * ACCOUNTS;
		if (pthread_create(&threads[i], NULL, fill_book, &books[i]))
			return 1;
	}
	for (size_t i = 0; i < thread_count; i++)
		pthread_join(threads[i], NULL);
	fill_book(&own);
	printf("%s has %ld\n", name, balance_of(&own, name));
	return 0;
}
