#include "opencv/window_scale.h"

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

cv::Mat wrap(const image *picture)
{
    return cv::Mat(picture->height, picture->width, CV_8UC(picture->channels), picture->pixels,
                   picture->stride);
}

// Up to 3:2, linear interpolation gives every pixel at least a quarter of its weight.
bool is_too_large(int side, int wanted)
{
    return 2 * side > 3 * wanted;
}

// Averaging areas is fast at exactly 2:1 only, so halve until interpolation can do the rest.
cv::Mat halve_towards(scaler &scaler, cv::Mat picture, cv::Size wanted)
{
    for (;;) {
        const double x = is_too_large(picture.cols, wanted.width) ? 0.5 : 1;
        const double y = is_too_large(picture.rows, wanted.height) ? 0.5 : 1;
        if (x == 1 && y == 1)
            return picture;
        const cv::Size size(cvRound(picture.cols * x), cvRound(picture.rows * y));
        cv::Mat half = scaler.next(size, picture.type());
        cv::resize(picture, half, cv::Size(), x, y, cv::INTER_AREA);
        picture = half;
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

} // namespace

struct scaler *scaler_create(void)
{
    // These jobs take a millisecond: OpenCV's workers would spin for longer than they help.
    cv::setNumThreads(0);
    return new (std::nothrow) scaler;
}

void scaler_destroy(struct scaler *scaler)
{
    delete scaler;
}

bool scaler_run(struct scaler *scaler, const struct image *from, const struct image *to)
{
    try {
        scaler->turn = 0;
        scale(*scaler, wrap(from), wrap(to));
        return true;
    } catch (const std::exception &) {
        return false;
    }
}
