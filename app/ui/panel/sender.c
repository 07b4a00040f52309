#include "ui/panel/sender.h"

#include "base/message.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SLIDE_SIZE = 256 };

struct sender {
    struct controller *controller;
    int unanswered;
    bool is_orphaned;        /* the panel has gone */
    char prefix[SLIDE_SIZE]; /* of the slider whose value is held back; else empty */
    double value;
    char last[SLIDE_SIZE];
};

struct sender *sender_create(struct controller *controller)
{
    struct sender *sender = calloc(1, sizeof *sender);
    if (sender)
        sender->controller = controller;
    return sender;
}

void sender_free(struct sender *sender)
{
    if (sender && sender->unanswered)
        sender->is_orphaned = true;
    else
        free(sender);
}

static void count_reply(struct sender *sender)
{
    if (--sender->unanswered == 0 && sender->is_orphaned)
        free(sender);
}

static void show_reply(void *user, const struct reply *reply)
{
    reply_show(NULL, reply);
    count_reply(user);
}

static void print_reply(void *user, const struct reply *reply)
{
    if (reply->is_refused || *reply->notice)
        reply_show(NULL, reply);
    else if (*reply->text)
        message("%s", reply->text);
    count_reply(user);
}

/* A drag would fill the terminal, and cover the picture that it changes. */
static void show_refusal(void *user, const struct reply *reply)
{
    if (reply->is_refused)
        reply_show(NULL, reply);
    count_reply(user);
}

static void show_nothing(void *user, const struct reply *reply)
{
    (void)reply;
    count_reply(user);
}

static void submit(struct sender *sender, const char *text, reply_handler on_reply)
{
    struct command command;
    char problem[PROBLEM_SIZE];
    if (!command_read(text, NULL, &command, problem, sizeof problem)) {
        message_on_screen("%s", problem);
        return;
    }
    g_strlcpy(sender->last, text, sizeof sender->last);
    sender->unanswered++;
    controller_submit(sender->controller, &command, on_reply, sender);
}

void sender_flush(struct sender *sender)
{
    if (!*sender->prefix)
        return;
    /* The toolkit sets the user's locale, whose decimal mark may be a comma. */
    char number[G_ASCII_DTOSTR_BUF_SIZE], text[SLIDE_SIZE + sizeof number];
    snprintf(text, sizeof text, "%s%s", sender->prefix,
             g_ascii_formatd(number, sizeof number, "%.15g", sender->value));
    *sender->prefix = '\0';
    submit(sender, text, show_refusal);
}

void sender_advance(struct sender *sender, const char *prefix)
{
    if (strcmp(prefix, sender->prefix) != 0)
        *sender->prefix = '\0';
    else if (controller_is_idle(sender->controller))
        sender_flush(sender);
}

void sender_submit(struct sender *sender, const char *text)
{
    sender_flush(sender);
    submit(sender, text, print_reply);
}

void sender_submit_aloud(struct sender *sender, const char *text)
{
    sender_flush(sender);
    submit(sender, text, show_reply);
}

void sender_submit_silently(struct sender *sender, const char *text)
{
    sender_flush(sender);
    submit(sender, text, show_nothing);
}

void sender_slide(struct sender *sender, const char *prefix, double value)
{
    if (strcmp(prefix, sender->prefix) != 0)
        sender_flush(sender);
    g_strlcpy(sender->prefix, prefix, sizeof sender->prefix);
    sender->value = value;
}

bool sender_is_idle(const struct sender *sender)
{
    return !sender->unanswered && !*sender->prefix;
}

bool sender_awaits(const struct sender *sender, const char *text)
{
    return sender->unanswered && strcmp(sender->last, text) == 0;
}
