/* Compiles the Halide pipeline ahead of time, for AVX2: an object file for each schedule and one
 * for the runtime, in the folder that is its argument.
 */
#include "halide_schedule.h"

#include <Halide.h>

using namespace Halide;
using namespace Halide::ConciseCasts;

static void compile(int choices, const Target &target, const std::string &folder)
{
    ImageParam in(UInt(8), 2, "in");
    Var x("x"), y("y");
    Func column("column"), blurred("blurred"), edges("edges");

    column(x, y) = u16(in(x, y - 1)) + u16(in(x, y)) + u16(in(x, y + 1));
    Expr mean = (column(x - 1, y) + column(x, y) + column(x + 1, y)) / 9;
    blurred(x, y) = choices & WIDE_ROWS ? mean : u8(mean);

    auto at = [&](int dx, int dy) { return i16(blurred(x + dx, y + dy)); };
    Expr falling = at(1, 1) - at(-1, -1), rising = at(1, -1) - at(-1, 1);
    Expr gx = falling + rising + 2 * (at(1, 0) - at(-1, 0));
    Expr gy = falling - rising + 2 * (at(0, 1) - at(0, -1));
    edges(x, y) = u8_sat(i16_sat(i32(sqrt(f32(i32(gx) * i32(gx) + i32(gy) * i32(gy))))));

    // Blurred rows slide through a buffer of four, which stays in the first-level cache.
    int lanes = choices & WIDE_VECTORS ? 32 : 16;
    edges.vectorize(x, lanes, TailStrategy::ShiftInwards);
    blurred.store_root().compute_at(edges, y).fold_storage(y, 4).vectorize(
        x, lanes, TailStrategy::ShiftInwards);
    if (choices & STORED_COLUMNS)
        column.store_root()
            .compute_at(blurred, y)
            .fold_storage(y, 1)
            .vectorize(x, lanes, TailStrategy::ShiftInwards);
    if (choices & PREFETCH)
        edges.prefetch(in, y, y, 2, PrefetchBoundStrategy::NonFaulting);

    std::string name = SCHEDULE_PREFIX + std::to_string(choices);
    edges.compile_to_object(folder + "/" + name + ".o", {in}, name,
                            target.with_feature(Target::NoRuntime));
}

int main(int argc, char *argv[])
{
    if (argc != 2)
        return 2;
    Target target("x86-64-linux-sse41-avx-avx2-fma-f16c-no_asserts-no_bounds_query");
    for (int choices = 0; choices < SCHEDULE_COUNT; choices++)
        compile(choices, target, argv[1]);
    compile_standalone_runtime(std::string(argv[1]) + "/runtime.o", target);
}
