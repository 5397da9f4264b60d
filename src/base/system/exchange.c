/* Each system's call for swapping two paths. It stands alone so that a test can replace it. */
#include "base/system/exchange.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/syscall.h>
#endif

bool rx_exchange_paths(const char *a, const char *b) {
#if defined(SYS_renameat2)
    enum { EXCHANGE = 2 }; /* RENAME_EXCHANGE; musl has neither the name nor renameat2() */
    if (syscall(SYS_renameat2, AT_FDCWD, a, AT_FDCWD, b, EXCHANGE) == 0)
        return true;
#elif defined(RENAME_SWAP)
    if (renamex_np(a, b, RENAME_SWAP) == 0)
        return true;
#else
    (void)a, (void)b;
    errno = ENOSYS;
#endif
    if (errno == EINVAL || errno == ENOSYS)
        errno = ENOTSUP;
    return false;
}
