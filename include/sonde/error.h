/* Conventions shared by every part of the library: errors, notices and option structs.
 *
 * A function that can fail returns a negative errno value. If it takes a struct sonde_error, which
 * may be NULL, it describes the failure there. The library never prints and never exits.
 *
 * An option struct starts with its own size. NULL, and any member left zero, mean the default.
 * Members that this version does not know are refused with -E2BIG unless they are zero.
 */
#ifndef SONDE_ERROR_H
#define SONDE_ERROR_H

#define SONDE_API __attribute__((visibility("default")))

#ifdef __cplusplus
#define SONDE_BEGIN_DECLS extern "C" {
#define SONDE_END_DECLS }
#else
#define SONDE_BEGIN_DECLS
#define SONDE_END_DECLS
#endif

SONDE_BEGIN_DECLS

/* Both texts are single lines without control characters, whatever names they quote. */
struct sonde_error {
	int code;	   /* a positive errno value */
	char message[512]; /* what failed, and where */
	char remedy[256];  /* what to do about it; may be empty */
};

/* Receives one line about something that was left out or worked around. The call goes on. */
typedef void sonde_notice_fn(void *context, const char *message);

/* Returns the library's version, such as "0.1.0". The string is static. */
SONDE_API const char *sonde_version(void);

SONDE_END_DECLS

#endif
