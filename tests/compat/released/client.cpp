// A C++11 program written against release 1.0. It blurs a row of pixels, and prints the result.
#include <camsieve.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>

namespace
{

template <typename Object> using Owned = std::unique_ptr<Object, void (*)(Object *)>;

void check(camsieve_status status)
{
    if (status == CAMSIEVE_OK)
        return;
    std::fprintf(stderr, "%s\n", camsieve_last_error());
    std::exit(EXIT_FAILURE);
}

} // namespace

int main()
{
    const std::array<uint8_t, 5> row = {{0, 0, 90, 0, 30}};
    const camsieve_options options = CAMSIEVE_OPTIONS_INIT;

    camsieve_engine *engine = nullptr;
    check(camsieve_engine_create(&options, &engine));
    Owned<camsieve_engine> owned_engine(engine, camsieve_engine_destroy);

    camsieve_chain *chain = nullptr;
    check(camsieve_chain_parse("box=3", &chain, nullptr));
    const Owned<camsieve_chain> owned_chain(chain, camsieve_chain_release);

    camsieve_frame *input = nullptr;
    check(camsieve_frame_acquire(engine, CAMSIEVE_FORMAT_GREY, row.size(), 1, &input));
    const Owned<camsieve_frame> owned_input(input, camsieve_frame_release);
    std::copy(row.begin(), row.end(), camsieve_frame_plane(input, 0));

    camsieve_frame *result = nullptr;
    const camsieve_output output = {1, CAMSIEVE_FORMAT_GREY};
    check(camsieve_run(engine, chain, input, &output, 1, &result));
    const Owned<camsieve_frame> owned_result(result, camsieve_frame_release);

    owned_engine.reset(); // frames may outlive it
    for (size_t x = 0; x < row.size(); x++)
        std::printf("%d;", camsieve_frame_plane(result, 0)[x]);
}
