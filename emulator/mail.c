/* Mappings, names and signal handlers: what a thread waits to have noted. */
#include <stdio.h>
#include <sys/mman.h>

#include "emulator/internal.h"
#include "emulator/plugin/sigreturn.h"
#include "symbols/binary.h"

static struct sideband describe_mapping(const struct link_mail *mail)
{
	struct sideband record = { .mmap = { .start = mail->address,
					     .size_bytes = mail->size_bytes,
					     .file_offset = mail->file_offset,
					     .major = mail->major,
					     .minor = mail->minor,
					     .inode = mail->inode,
					     .protection = PROT_READ | PROT_EXEC,
					     .flags = MAP_PRIVATE,
					     .path = mail->text } };
	struct binary binary = { 0 };

	/* QEMU's own [heap] or [stack] is neither to the guest. */
	if (mail->text[0] != '/') {
		record.mmap.path = "//anon";
		record.mmap.file_offset = mail->address;
	} else if (!binary_open(&binary, mail->text)) {
		record.mmap.build_id = binary.build_id;
		binary_close(&binary);
	}
	return record;
}

/* On hardware new code comes with a system call and a page fault. The timestamp after such an
 * exception is how a decoder of trace knows which code an address has. */
static void interrupt_process(struct emulator *emulator, pid_t pid)
{
	for (int cpu = 0; cpu < emulator->board.cpu_count; cpu++) {
		struct guest_thread *thread = emulator->running[cpu];

		if (thread && thread->task->pid == pid)
			guest_threads_enter_kernel(emulator, thread, MACHINE_INTERRUPT);
	}
}

/* The record gets a moment of its own, so no sample in another ring ties with it. */
static int write_record(struct emulator *emulator, struct guest_thread *thread,
			enum link_mail_kind kind, const struct link_mail *mail)
{
	struct sideband mapping =
		kind == LINK_MAPPING ? describe_mapping(mail) : (struct sideband){ 0 };
	struct guest_thread *renamed;
	bool fits;

	core_lock(emulator->host.core);
	fits = guest_threads_have_room(emulator, thread);
	if (fits) {
		guest_threads_switch_to(emulator, thread);
		if (kind == LINK_MAPPING)
			interrupt_process(emulator, thread->task->pid);
		emulator->clock_ns++;
		renamed = kind == LINK_RENAME ? guest_threads_find(emulator, mail->tid) : NULL;
		if (renamed)
			core_task_rename(renamed->task, mail->text);
		else if (kind == LINK_MAPPING)
			core_task_mmap(thread->task, &mapping);
		emulator->clock_ns++;
	}
	core_unlock(emulator->host.core);
	return fits ? REPLAY_DONE : REPLAY_NO_ROOM;
}

static void name_beside_plugin(const struct qemu *qemu, struct link_mail *mail, const char *name)
{
	snprintf(mail->text, sizeof(mail->text), "%.*s/%s",
		 (int)(strrchr(qemu->plugin, '/') - qemu->plugin), qemu->plugin, name);
}

int mail_deliver(struct emulator *emulator, struct guest_thread *thread)
{
	struct link_queue *queue = thread->queue;
	enum link_mail_kind kind = queue->mail_kind;
	struct link_mail mail = queue->mail;
	int result;

	mail.text[sizeof(mail.text) - 1] = '\0';
	if (kind == LINK_MAPPING && !strcmp(mail.text, SIGRETURN_FILE))
		name_beside_plugin(&emulator->qemu, &mail, SIGRETURN_FILE);
	if (kind == LINK_HANDLER)
		result = guest_blocks_add_handler(&emulator->known, mail.address, mail.signal);
	else
		result = write_record(emulator, thread, kind, &mail);
	if (result == REPLAY_DONE) {
		queue->mail_kind = LINK_NO_MAIL;
		link_wake(&queue->mail_kind);
	}
	return result;
}
