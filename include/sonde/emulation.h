/* Running an Arm or s390x program under QEMU, with emulated PMUs. docs/emulation.md is the guide.
 * This is part of libsonde, not of libsonde-events. */
#ifndef SONDE_EMULATION_H
#define SONDE_EMULATION_H

#include <sonde/sampler.h>

SONDE_BEGIN_DECLS

/* The recorder and sonde_stat take this too. The program's own header chooses the architecture. */
struct sonde_emulation {
	size_t size;
	/* Where the program's loader and libraries are. By default QEMU_LD_PREFIX, Debian's cross
	 * sysroot or "/", whichever has the loader. */
	const char *sysroot;
	const char *settings; /* choices of hardware, as "name=value,name=value" */
	uint64_t cpu_count;   /* virtual CPUs, up to 64; by default 4 */
};

/* An emulated command with a sampler on its first thread. */
struct sonde_emulated;

/* Prepares the command, without running it yet, and makes the sampler as sonde_sampler_new() does.
 * Its scope, ID and backend are left zero. `emulation` and `options` may be NULL. The notice
 * function is also called when sonde_emulated_wait() sees the end. Returns what sonde_sampler_new()
 * does, -ENOENT if the program, its loader, QEMU or the plugin is missing, -ENOEXEC for a program
 * of another kind, or -ENOTSUP for a QEMU without plugins. The caller frees it. */
SONDE_API int sonde_emulated_new(char *const *command, const struct sonde_emulation *emulation,
				 const char *events, const struct sonde_sampler_options *options,
				 struct sonde_emulated **emulated, struct sonde_error *error);

/* Returns the sampler, which stays the command's. Start it before the command to miss nothing.
 * While its ring is nearly full, the command waits. */
SONDE_API struct sonde_sampler *sonde_emulated_sampler(struct sonde_emulated *emulated);

/* Runs the command. Returns 0, -EALREADY, or the errno of starting QEMU. */
SONDE_API int sonde_emulated_start(struct sonde_emulated *emulated, struct sonde_error *error);

/* Returns 1 if the command has ended and all of its samples are in the ring, and sets *status,
 * unless that is NULL, as waitpid() does. Otherwise it returns 0, or with `block` waits; a ring
 * that nobody reads meanwhile loses samples. Returns -ECHILD if the command was not started. */
SONDE_API int sonde_emulated_wait(struct sonde_emulated *emulated, int block, int *status);

/* Frees the sampler too. A command that is still running runs on. Takes NULL. */
SONDE_API void sonde_emulated_free(struct sonde_emulated *emulated);

SONDE_END_DECLS

#endif
