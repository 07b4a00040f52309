/* Laying one picture over another: an overlay over the frame, and people over a backdrop. */
#include "rules.h"

ref_image ref_backdrop(const ref_image *input, const ref_image *matte, const char *behind)
{
    ref_image result = ref_behind(behind, input->width, input->height);
    for (size_t i = 0, bytes = ref_image_bytes(&result); i < bytes; i++) {
        size_t pixel = i / 3;
        double share = matte->pixels[pixel] / 255.0;
        result.pixels[i] = ref_round(input->pixels[i] * share + result.pixels[i] * (1 - share));
    }
    return result;
}

/* The light that each pixel gives, and as grey how much it hides. */
static void split_overlay(const ref_image *picture, ref_image *light, ref_image *opacity)
{
    *light = ref_image_new(picture->width, picture->height, 3);
    *opacity = ref_image_new(picture->width, picture->height, 1);
    for (size_t i = 0, pixels = ref_image_bytes(opacity); i < pixels; i++) {
        const uint8_t *pixel = picture->pixels + i * picture->channels;
        opacity->pixels[i] = picture->channels == 4 ? pixel[3] : 255;
        for (int c = 0; c < 3; c++)
            light->pixels[3 * i + c] =
                ref_round(pixel[picture->channels == 1 ? 0 : c] * opacity->pixels[i] / 255.0);
    }
}

/* It keeps its proportions, and shrinks if it would be higher than the frame. */
static ref_area overlay_area(const ref_image *frame, const ref_image *picture,
                             const ref_arguments *arguments)
{
    double width = fmax(1, round(frame->width * ref_decimal(arguments, 3) / 100));
    double height = fmax(1, round(picture->height * width / picture->width));
    if (height > frame->height) {
        height = frame->height;
        width = fmin(width, fmax(1, round(picture->width * height / picture->height)));
    }
    return (ref_area){(int)round((frame->width - width) * ref_decimal(arguments, 1) / 100),
                      (int)round((frame->height - height) * ref_decimal(arguments, 2) / 100),
                      (int)width, (int)height};
}

ref_image ref_overlay(const ref_image *input, const ref_arguments *arguments)
{
    ref_image picture = ref_read_picture(arguments->words[0]), own_light, own_opacity;
    ref_area area = overlay_area(input, &picture, arguments);
    split_overlay(&picture, &own_light, &own_opacity);
    ref_image light = ref_resized(&own_light, area.width, area.height);
    ref_image opacity = ref_resized(&own_opacity, area.width, area.height);

    ref_image result = ref_image_convert(input, 3);
    for (int y = 0; y < area.height; y++) {
        for (int x = 0; x < area.width; x++) {
            uint8_t *pixel = ref_pixel(&result, area.left + x, area.top + y);
            double shown = 1 - *ref_pixel(&opacity, x, y) / 255.0;
            for (int c = 0; c < 3; c++)
                pixel[c] = ref_round(ref_pixel(&light, x, y)[c] + pixel[c] * shown);
        }
    }
    ref_image_free(&opacity);
    ref_image_free(&light);
    ref_image_free(&own_opacity);
    ref_image_free(&own_light);
    ref_image_free(&picture);
    return result;
}
