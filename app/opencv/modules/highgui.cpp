#include "opencv/modules/highgui.h"

#include "base/module.h"

#include <cstdio>
#include <opencv2/highgui.hpp>

template <typename Call> static const char *attempt(Call call)
{
    static char problem[256];
    try {
        call();
        return nullptr;
    } catch (const cv::Exception &error) {
        std::snprintf(problem, sizeof problem, "%s", error.err.c_str());
    } catch (const std::exception &error) {
        std::snprintf(problem, sizeof problem, "%s", error.what());
    }
    return problem;
}

static const char *window_open(const char *name)
{
    // Qt's default toolbar stretches the window, and its Ctrl+S opens a dialog that blocks.
    // With a free ratio it paints no near-white bars: the caller draws black ones.
    const int flags = cv::WINDOW_NORMAL | cv::WINDOW_GUI_NORMAL | cv::WINDOW_FREERATIO;
    return attempt([&] {
        // Showing a picture converts its colours. OpenCV would wake a thread on every core for
        // that, and they spin for longer than the work takes.
        cv::setNumThreads(0);
        cv::namedWindow(name, flags);
        // GTK resizes a window to its first image, so that must come before the window is placed.
        cv::imshow(name, cv::Mat(180, 320, CV_8UC1, cv::Scalar(0)));
    });
}

static const char *window_set_title(const char *name, const char *title)
{
    return attempt([&] { cv::setWindowTitle(name, title); });
}

static const char *window_show(const char *name, const struct bitmap *bitmap)
{
    return attempt([&] {
        cv::imshow(name, cv::Mat(bitmap->height, bitmap->width, CV_8UC(bitmap->channels),
                                 bitmap->pixels, bitmap->stride));
    });
}

static void window_close(const char *name)
{
    try {
        cv::destroyWindow(name);
    } catch (const std::exception &) {
        // The user has closed it already.
    }
}

static const char *window_pump()
{
    return attempt([] { cv::pollKey(); });
}

static bool window_was_closed(const char *name)
{
    try {
        return cv::getWindowProperty(name, cv::WND_PROP_VISIBLE) == 0;
    } catch (const std::exception &) {
        return true; // Qt shuts down with its last window
    }
}

static const highgui_functions functions = {window_open, window_set_title,  window_show,
                                            window_pump, window_was_closed, window_close};
const module camsieve_module = {CAMSIEVE_VERSION, &functions};
