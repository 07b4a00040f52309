#include "opencv/modules/imgproc.h"

#include "base/module.h"

#include <opencv2/imgproc.hpp>

#include <new>
#include <vector>

struct scaler {
    std::vector<uint8_t> scratch[2];
    int turn = 0;

    // Each step reads the last one's buffer and writes the other.
    cv::Mat next(cv::Size size, int type)
    {
        std::vector<uint8_t> &bytes = scratch[turn ^= 1];
        const size_t needed = size_t(size.area()) * CV_MAT_CN(type);
        if (bytes.size() < needed)
            bytes.resize(needed);
        return cv::Mat(size, type, bytes.data());
    }
};

namespace
{

cv::Mat wrap(const bitmap *pixels)
{
    return cv::Mat(pixels->height, pixels->width, CV_8UC(pixels->channels), pixels->pixels,
                   pixels->stride);
}

// Up to 3:2, linear interpolation gives every pixel at least a quarter of its weight.
int next_side(int side, int wanted)
{
    return 2 * side > 3 * wanted ? (side + 1) / 2 : side;
}

// Averaging areas is fast at exactly 2:1 only, so halve until interpolation can do the rest.
cv::Mat halve_towards(scaler &scaler, cv::Mat pixels, cv::Size wanted)
{
    for (;;) {
        const cv::Size size(next_side(pixels.cols, wanted.width),
                            next_side(pixels.rows, wanted.height));
        if (size == pixels.size())
            return pixels;
        cv::Mat half = scaler.next(size, pixels.type());
        cv::resize(pixels, half, size, 0, 0, cv::INTER_AREA);
        pixels = half;
    }
}

void scale(scaler &scaler, const cv::Mat &from, cv::Mat to)
{
    const cv::Mat near = halve_towards(scaler, from, to.size());
    if (from.channels() == to.channels()) {
        cv::resize(near, to, to.size(), 0, 0, cv::INTER_LINEAR);
        return;
    }
    cv::Mat grey = scaler.next(to.size(), from.type());
    cv::resize(near, grey, to.size(), 0, 0, cv::INTER_LINEAR);
    cv::cvtColor(grey, to, cv::COLOR_GRAY2BGR);
}

struct scaler *scaler_create()
{
    // Scaling takes a millisecond: OpenCV's workers would spin for longer than they help.
    cv::setNumThreads(0);
    return new (std::nothrow) scaler;
}

void scaler_destroy(struct scaler *scaler)
{
    delete scaler;
}

bool scaler_run(struct scaler *scaler, const struct bitmap *from, const struct bitmap *to)
{
    try {
        scaler->turn = 0;
        scale(*scaler, wrap(from), wrap(to));
        return true;
    } catch (const std::exception &) {
        return false;
    }
}

} // namespace

static const imgproc_functions functions = {scaler_create, scaler_destroy, scaler_run};
const module camsieve_module = {CAMSIEVE_VERSION, &functions};
