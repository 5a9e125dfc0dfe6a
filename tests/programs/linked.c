/* The least that a linked program can be. */
int main(void)
{
	return 0;
}
