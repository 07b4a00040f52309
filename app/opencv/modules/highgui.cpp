#include "opencv/window.h"

#include "base/message.h"

#include <opencv2/highgui.hpp>

namespace
{

template <typename Call> bool attempt(const char *action, Call call)
{
    try {
        call();
        return true;
    } catch (const cv::Exception &error) {
        message("cannot %s a window: %s; try --headless", action, error.err.c_str());
    } catch (const std::exception &error) {
        message("cannot %s a window: %s; try --headless", action, error.what());
    }
    return false;
}

} // namespace

bool window_open(const char *name)
{
    // Qt's default toolbar stretches the window, and its Ctrl+S opens a dialog that blocks.
    // With a free ratio it paints no near-white bars: the caller draws black ones.
    const int flags = cv::WINDOW_NORMAL | cv::WINDOW_GUI_NORMAL | cv::WINDOW_FREERATIO;
    return attempt("open", [&] {
        cv::namedWindow(name, flags);
        // GTK resizes a window to its first image, so that must come before the window is placed.
        cv::imshow(name, cv::Mat(180, 320, CV_8UC1, cv::Scalar(0)));
    });
}

bool window_set_title(const char *name, const char *title)
{
    return attempt("name", [&] { cv::setWindowTitle(name, title); });
}

bool window_show(const char *name, const struct bitmap *bitmap)
{
    return attempt("paint", [&] {
        cv::imshow(name, cv::Mat(bitmap->height, bitmap->width, CV_8UC(bitmap->channels),
                                 bitmap->pixels, bitmap->stride));
    });
}

void window_close(const char *name)
{
    try {
        cv::destroyWindow(name);
    } catch (const std::exception &) {
        // The user has closed it already.
    }
}

void window_pump(void)
{
    attempt("update", [] { cv::pollKey(); });
}

bool window_was_closed(const char *name)
{
    try {
        return cv::getWindowProperty(name, cv::WND_PROP_VISIBLE) == 0;
    } catch (const std::exception &) {
        return true; // Qt shuts down with its last window
    }
}
