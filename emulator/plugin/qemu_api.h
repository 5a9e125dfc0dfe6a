/* The part of QEMU's plugin interface that sonde uses. Distributions do not ship its header.
 * These declarations hold for versions 1 to 5, apart from the last. */
#ifndef EMULATOR_PLUGIN_QEMU_API_H
#define EMULATOR_PLUGIN_QEMU_API_H

#include <stddef.h>
#include <stdint.h>

#define QEMU_EXPORT __attribute__((visibility("default")))

struct qemu_plugin_tb;
struct qemu_plugin_insn;

/* The first member of a longer struct. */
struct qemu_info {
	const char *target_name;
};

enum {
	QEMU_PLUGIN_CB_NO_REGS = 0,
	QEMU_PLUGIN_INLINE_ADD_U64 = 0,
};

typedef void qemu_vcpu_fn(uint64_t plugin, unsigned int vcpu);
typedef void qemu_translation_fn(uint64_t plugin, struct qemu_plugin_tb *block);
typedef void qemu_execution_fn(unsigned int vcpu, void *data);
typedef void qemu_syscall_fn(uint64_t plugin, unsigned int vcpu, int64_t number, uint64_t a1,
			     uint64_t a2, uint64_t a3, uint64_t a4, uint64_t a5, uint64_t a6,
			     uint64_t a7, uint64_t a8);
typedef void qemu_syscall_return_fn(uint64_t plugin, unsigned int vcpu, int64_t number,
				    int64_t result);

QEMU_EXPORT extern int qemu_plugin_version;
QEMU_EXPORT int qemu_plugin_install(uint64_t plugin, const struct qemu_info *info, int argc,
				    char **argv);

void qemu_plugin_register_vcpu_init_cb(uint64_t plugin, qemu_vcpu_fn *callback);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, qemu_translation_fn *callback);
void qemu_plugin_register_vcpu_syscall_cb(uint64_t plugin, qemu_syscall_fn *callback);
void qemu_plugin_register_vcpu_syscall_ret_cb(uint64_t plugin, qemu_syscall_return_fn *callback);
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_plugin_tb *block, qemu_execution_fn *callback,
					  int flags, void *data);

size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *block);
struct qemu_plugin_insn *qemu_plugin_tb_get_insn(const struct qemu_plugin_tb *block, size_t index);
size_t qemu_plugin_insn_size(const struct qemu_plugin_insn *instruction);
uint64_t qemu_plugin_insn_vaddr(const struct qemu_plugin_insn *instruction);
void *qemu_plugin_insn_haddr(const struct qemu_plugin_insn *instruction);
/* The caller frees the text. */
char *qemu_plugin_insn_disas(const struct qemu_plugin_insn *instruction);

#if PLUGIN_API_VERSION == 1
void qemu_plugin_register_vcpu_insn_exec_inline(struct qemu_plugin_insn *instruction, int operation,
						void *counter, uint64_t amount);
#endif

#endif
