/* Linked into a copy of the program, in which no JPEG is then decoded ahead. So frames take the
 * path that they take to a GPU, and only the run finds their damage.
 */
#include "camsieve_jpeg.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses this name. */
__typeof__(camsieve_jpeg_needs_cpu) __wrap_camsieve_jpeg_needs_cpu;

bool __wrap_camsieve_jpeg_needs_cpu(const camsieve_engine *engine, const camsieve_frame *frame)
{
    return false;
}
/* NOLINTEND(bugprone-reserved-identifier) */
