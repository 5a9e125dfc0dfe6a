/* An event's descriptor: wake-ups, hanging up, and signals.
 *
 * The descriptor is the reading end of a pipe, which holds one byte while a wake-up is pending.
 *
 * Only the kernel may send another thread a signal with si_code POLL_IN or POLL_HUP. So an event
 * with a signal has a "bell": a socket with O_ASYNC. Each time its peer is shut down for writing,
 * the kernel sends POLL_IN, and each time it is shut down both ways, POLL_HUP.
 */
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/internal.h"

static void close_fd(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

int core_port_open(struct core_event *event)
{
	struct core_port *port;
	int ends[2];

	port = core_alloc(event->core, sizeof(*port));
	if (!port)
		return -ENOMEM;
	if (pipe2(ends, O_CLOEXEC | O_NONBLOCK)) {
		int result = negative_code(errno);

		core_release(event->core, port);
		return result;
	}
	port->event = event;
	port->wake_fd = ends[1];
	port->bell_fd = port->ringer_fd = -1;
	event->handle.poll_fd = ends[0];
	event->port = port;
	return 0;
}

static void remove_bell(struct core_port *port)
{
	/* In the other order, it would ring. */
	close_fd(&port->bell_fd);
	close_fd(&port->ringer_fd);
}

void core_port_close(struct core_port *port)
{
	core_port_leave_ring(port);
	remove_bell(port);
	close_fd(&port->wake_fd);
	close_fd(&port->event->handle.poll_fd);
	core_release(port->event->core, port);
}

void core_port_hang_up(struct core_port *port)
{
	close_fd(&port->wake_fd);
}

void core_event_wake(struct core_event *event)
{
	const struct core_ring *ring = event->port->ring;

	for (struct core_port *port = ring ? ring->ports : NULL; port; port = port->next) {
		if (!atomic_exchange(&port->woken, true) && port->wake_fd >= 0 &&
		    write(port->wake_fd, "", 1) < 0)
			port->woken = false;
	}
}

void core_port_clear_wake(struct core_port *port)
{
	int saved_errno = errno;
	char byte;

	if (port->woken && read(port->event->handle.poll_fd, &byte, 1) < 0)
		errno = saved_errno;
	port->woken = false;
}

void core_ring_clear_wake(struct core_ring *ring)
{
	for (struct core_port *port = ring->ports; port; port = port->next)
		core_port_clear_wake(port);
}

void core_acknowledge(struct backend_event *handle)
{
	struct core_event *event = core_event_of(handle);

	if (!event->port->woken)
		return;
	core_lock(event->core);
	if (event->port->ring)
		core_ring_clear_wake(event->port->ring);
	core_unlock(event->core);
}

void core_port_signal(struct core_port *port, bool limit_reached)
{
	if (port->ringer_fd >= 0)
		shutdown(port->ringer_fd, limit_reached ? SHUT_RDWR : SHUT_WR);
}

/* si_fd is the number under which O_ASYNC was set, so the bell borrows the event's for that. */
static int set_async_as(int bell_fd, int poll_fd)
{
	int saved_fd = fcntl(poll_fd, F_DUPFD_CLOEXEC, 0), result = 0;

	if (saved_fd < 0)
		return negative_code(errno);
	if (dup3(bell_fd, poll_fd, O_CLOEXEC) < 0 || fcntl(poll_fd, F_SETFL, O_ASYNC))
		result = negative_code(errno);
	if (dup3(saved_fd, poll_fd, O_CLOEXEC) < 0)
		result = negative_code(errno);
	close(saved_fd);
	return result;
}

static int add_bell(struct core_port *port, int signal, pid_t tid)
{
	struct f_owner_ex owner = { .type = F_OWNER_TID, .pid = tid };
	int ends[2], result;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return negative_code(errno);
	if (fcntl(ends[0], F_SETOWN_EX, &owner) || fcntl(ends[0], F_SETSIG, signal))
		result = negative_code(errno);
	else
		result = set_async_as(ends[0], port->event->handle.poll_fd);
	if (result) {
		close(ends[0]);
		close(ends[1]);
		return result;
	}
	remove_bell(port);
	port->bell_fd = ends[0];
	port->ringer_fd = ends[1];
	return 0;
}

int core_set_signal(struct backend_event *handle, int signal, pid_t tid)
{
	struct core_event *event = core_event_of(handle);
	int result = 0;

	core_lock(event->core);
	if (signal)
		result = add_bell(event->port, signal, tid);
	else
		remove_bell(event->port);
	core_unlock(event->core);
	return result;
}
