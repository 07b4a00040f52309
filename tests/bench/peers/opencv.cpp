/* OpenCV on one thread, a call for each step, with every buffer kept between frames. */
#include "peer.h"

#include <opencv2/imgproc.hpp>

#include <cstdio>
#include <string>

namespace
{

enum setting { FLOAT_SOBEL, SHORT_SOBEL, SPATIAL_GRADIENT, SETTING_COUNT };

struct buffers {
    cv::Mat blurred, short_x, short_y, x, y, magnitude;
    std::string problem;
};

const char *open_peer(peer_instance *instance)
{
    const char *const names[] = {"Sobel to float", "Sobel to 16 bits", "spatialGradient"};
    std::snprintf(instance->description, sizeof instance->description, "%s: blur, %s, magnitude",
                  CV_VERSION, names[instance->setting]);
    cv::setNumThreads(0);
    instance->state = new (std::nothrow) buffers;
    return instance->state ? nullptr : "out of memory";
}

void find_gradients(int setting, buffers &kept)
{
    if (setting == FLOAT_SOBEL) {
        cv::Sobel(kept.blurred, kept.x, CV_32F, 1, 0);
        cv::Sobel(kept.blurred, kept.y, CV_32F, 0, 1);
        return;
    }
    if (setting == SHORT_SOBEL) {
        cv::Sobel(kept.blurred, kept.short_x, CV_16S, 1, 0);
        cv::Sobel(kept.blurred, kept.short_y, CV_16S, 0, 1);
    } else {
        cv::spatialGradient(kept.blurred, kept.short_x, kept.short_y);
    }
    kept.short_x.convertTo(kept.x, CV_32F);
    kept.short_y.convertTo(kept.y, CV_32F);
}

const char *run(peer_instance *instance, const uint8_t *in, uint8_t *out)
{
    buffers &kept = *static_cast<buffers *>(instance->state);
    try {
        cv::Mat source(instance->height, instance->width, CV_8U, const_cast<uint8_t *>(in),
                       instance->stride);
        cv::Mat result(instance->height, instance->width, CV_8U, out, instance->stride);
        cv::blur(source, kept.blurred, {3, 3});
        find_gradients(instance->setting, kept);
        cv::magnitude(kept.x, kept.y, kept.magnitude);
        kept.magnitude.convertTo(result, CV_8U);
        return nullptr;
    } catch (const std::exception &error) {
        kept.problem = error.what();
        return kept.problem.c_str();
    }
}

void close_peer(peer_instance *instance)
{
    delete static_cast<buffers *>(instance->state);
}

} // namespace

const struct peer peer = {
    "OpenCV",      "it rounds the mean and the magnitude to nearest, and mirrors the border",
    SETTING_COUNT, open_peer,
    run,           close_peer};
