/* An output file that replaces the old one only once it is whole, and never a recording. */
#ifndef CLI_DESTINATION_H
#define CLI_DESTINATION_H

struct destination {
	int fd;
	const char *path;
	char *final_path; /* with links resolved */
	char *draft_path;
};

/* NULL and "-" mean standard output. Returns an exit status, having reported any error. */
int destination_open(struct destination *destination, const char *path);
/* Keeps the file if `status` is STATUS_OK, and otherwise drops it. Returns the final status. */
int destination_close(struct destination *destination, int status);

#endif
