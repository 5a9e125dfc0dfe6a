/* A library for guest.c to load. */
void spin(long count);

void spin(long count)
{
	for (volatile long i = 0; i < count; i++)
		continue;
}
