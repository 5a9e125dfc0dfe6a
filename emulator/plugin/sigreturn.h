/* The code through which an arm64 signal handler returns. Linux has it in the vDSO, but older QEMU
 * puts it in an anonymous page, which no decoder of trace could read. So a small ELF file with that
 * code lies beside the plugin, and the page is recorded as a mapping of it. */
#ifndef EMULATOR_PLUGIN_SIGRETURN_H
#define EMULATOR_PLUGIN_SIGRETURN_H

#define SIGRETURN_FILE "sigreturn-arm64.elf"
#define SIGRETURN_FILE_OFFSET 4096
#define SIGRETURN_BYTES 8

/* mov x8, #__NR_rt_sigreturn; svc #0 */
static const unsigned char sigreturn_code[SIGRETURN_BYTES] = { 0x68, 0x11, 0x80, 0xd2,
							       0x01, 0x00, 0x00, 0xd4 };

#endif
