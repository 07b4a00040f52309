#include "opencv/modules/videoio.h"
#include "base/module.h"

#include <memory>
#include <opencv2/videoio.hpp>
#include <opencv2/videoio/registry.hpp>

struct capture {
    cv::VideoCapture video;
    cv::Mat frame;
};

static void ask_for(cv::VideoCapture &video, const capture_mode &mode)
{
    // Above VGA, USB 2 carries a full rate only as MJPEG. A camera without it keeps its format.
    if (mode.width * mode.height > 640 * 480)
        video.set(cv::CAP_PROP_FOURCC, cv::VideoWriter::fourcc('M', 'J', 'P', 'G'));
    if (mode.width > 0) {
        video.set(cv::CAP_PROP_FRAME_WIDTH, mode.width);
        video.set(cv::CAP_PROP_FRAME_HEIGHT, mode.height);
    }
    if (mode.fps > 0)
        video.set(cv::CAP_PROP_FPS, mode.fps);
}

// set() can claim a success that it did not have, so everything is read back.
static capture_mode granted(const cv::VideoCapture &video)
{
    capture_mode mode = {};
    mode.width = cv::saturate_cast<int>(video.get(cv::CAP_PROP_FRAME_WIDTH));
    mode.height = cv::saturate_cast<int>(video.get(cv::CAP_PROP_FRAME_HEIGHT));
    mode.fps = video.get(cv::CAP_PROP_FPS);
    mode.frame_count = video.get(cv::CAP_PROP_FRAME_COUNT);
    mode.fourcc = cv::saturate_cast<unsigned>(video.get(cv::CAP_PROP_FOURCC));
    return mode;
}

// As CAP_ANY, but without gPhoto2, which answers a mistyped URL by searching the USB bus.
static bool open_stream(cv::VideoCapture &video, const char *name)
{
    for (const cv::VideoCaptureAPIs backend : cv::videoio_registry::getStreamBackends())
        if (backend != cv::CAP_GPHOTO2 && video.open(name, backend))
            return true;
    return false;
}

static capture *capture_open(const char *name, bool is_camera, capture_mode *mode)
try {
    auto opened = std::make_unique<capture>();
    if (is_camera ? !opened->video.open(name, cv::CAP_V4L2) : !open_stream(opened->video, name))
        return nullptr;
    if (is_camera)
        ask_for(opened->video, *mode);
    *mode = granted(opened->video);
    return opened.release();
} catch (...) {
    return nullptr;
}

static bool capture_grab(capture *source)
try {
    return source->video.grab();
} catch (...) {
    return false;
}

static bool capture_retrieve(capture *source, bitmap *to)
try {
    cv::Mat &mat = source->frame;
    if (to->pixels)
        mat = cv::Mat(to->height, to->width, CV_8UC(to->channels), to->pixels, to->stride);
    else
        mat.release();
    if (!source->video.retrieve(mat) || (mat.type() != CV_8UC1 && mat.type() != CV_8UC3))
        return false;
    *to = {mat.data, mat.step, mat.cols, mat.rows, mat.channels()};
    return true;
} catch (...) {
    return false;
}

static void capture_close(capture *source)
{
    delete source;
}

static const videoio_functions functions = {capture_open, capture_grab, capture_retrieve,
                                            capture_close};
const module camsieve_module = {CAMSIEVE_VERSION, &functions};
