/* The webcam filter of a first CUDA course, without its windows: videoio, cvtColor, and two kernels
 * with a thread for each pixel on mapped memory. It prints its frames and the seconds they took.
 *
 * usage: textbook FILE
 */
#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

#include <chrono>
#include <cstdio>
#include <cstdlib>

static void check(cudaError_t error)
{
    if (!error)
        return;
    std::fprintf(stderr, "textbook: %s\n", cudaGetErrorString(error));
    std::exit(EXIT_FAILURE);
}

static __global__ void box(const uchar *in, uchar *out, int width, int height, int reach)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    int sum = 0, count = 0;
    for (int row = max(y - reach, 0); row <= min(y + reach, height - 1); row++)
        for (int column = max(x - reach, 0); column <= min(x + reach, width - 1); column++, count++)
            sum += in[row * width + column];
    out[y * width + x] = sum / count;
}

static __global__ void sobel(const uchar *in, uchar *out, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    int gx = 0, gy = 0;
    if (x > 0 && y > 0 && x < width - 1 && y < height - 1) {
        const uchar *row = in + y * width + x, *above = row - width, *below = row + width;
        gx = above[1] + 2 * row[1] + below[1] - above[-1] - 2 * row[-1] - below[-1];
        gy = below[-1] + 2 * below[0] + below[1] - above[-1] - 2 * above[0] - above[1];
    }
    out[y * width + x] = min(255, (int)sqrtf(gx * gx + gy * gy));
}

static cv::Mat mapped_frame(cv::Size size)
{
    void *pixels;
    check(cudaHostAlloc(&pixels, size.area(), cudaHostAllocMapped));
    return cv::Mat(size, CV_8U, pixels);
}

int main(int argc, char *argv[])
{
    cv::VideoCapture capture;
    cv::Mat frame;
    if (argc != 2 || !capture.open(argv[1], cv::CAP_FFMPEG) || !capture.read(frame)) {
        std::fprintf(stderr, "usage: textbook VIDEO\n");
        return EXIT_FAILURE;
    }
    cv::Mat grey = mapped_frame(frame.size()), blurred = mapped_frame(frame.size()),
            edges = mapped_frame(frame.size());
    dim3 block(16, 16), grid((grey.cols + 15) / 16, (grey.rows + 15) / 16);

    auto start = std::chrono::steady_clock::now();
    int frames = 0;
    do {
        cv::cvtColor(frame, grey, cv::COLOR_BGR2GRAY);
        box<<<grid, block>>>(grey.data, blurred.data, grey.cols, grey.rows, 1);
        check(cudaDeviceSynchronize());
        sobel<<<grid, block>>>(blurred.data, edges.data, grey.cols, grey.rows);
        check(cudaGetLastError());
        check(cudaDeviceSynchronize());
        frames++;
    } while (capture.read(frame) && frame.size() == grey.size());
    std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    std::printf("{\"frames_out\": %d, \"seconds\": %f}\n", frames, took.count());
}
