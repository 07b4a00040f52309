/* Images, and the conversion between grey and colour. */
#include "reference.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *ref_allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory) {
        perror("reference");
        abort();
    }
    return memory;
}

ref_image ref_image_new(int width, int height, int channels)
{
    ref_image image = {width, height, channels, NULL};
    image.pixels = ref_allocate(ref_image_bytes(&image), 1);
    return image;
}

void ref_image_free(ref_image *image)
{
    free(image->pixels);
    image->pixels = NULL;
}

size_t ref_image_bytes(const ref_image *image)
{
    return (size_t)image->width * image->height * image->channels;
}

ref_image ref_image_convert(const ref_image *image, int channels)
{
    ref_image result = ref_image_new(image->width, image->height, channels);
    if (channels == image->channels) {
        memcpy(result.pixels, image->pixels, ref_image_bytes(image));
        return result;
    }
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            const uint8_t *in = ref_pixel(image, x, y);
            uint8_t *out = ref_pixel(&result, x, y);
            if (channels == 1)
                out[0] = (uint8_t)((3735 * in[0] + 19235 * in[1] + 9798 * in[2] + 16384) >> 15);
            else
                out[0] = out[1] = out[2] = in[0];
        }
    }
    return result;
}
