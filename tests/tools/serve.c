/* Serves one file over HTTP on the loopback interface, until it is killed. It prints the port that
 * it got, and then a line for each connection. Without a file it connects and stays silent. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static void answer(int client, const char *path)
{
    char request[4096];
    struct stat status;
    const int file = open(path, O_RDONLY);
    if (file >= 0 && fstat(file, &status) == 0 && read(client, request, sizeof request) > 0) {
        dprintf(client, "HTTP/1.0 200 OK\r\nContent-Length: %lld\r\n\r\n",
                (long long)status.st_size);
        while (sendfile(client, file, NULL, 1 << 20) > 0)
            continue;
    }
    if (file >= 0)
        close(file);
    close(client);
}

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    const int server = socket(AF_INET, SOCK_STREAM, 0);
    if (server < 0 || bind(server, (struct sockaddr *)&address, length) != 0 ||
        listen(server, 8) != 0 || getsockname(server, (struct sockaddr *)&address, &length) != 0) {
        perror("serve");
        return 1;
    }
    dprintf(STDOUT_FILENO, "%d\n", ntohs(address.sin_port));
    for (int client; (client = accept(server, NULL, NULL)) >= 0;) {
        dprintf(STDOUT_FILENO, "connection\n");
        if (argc > 1)
            answer(client, argv[1]);
    }
    perror("serve");
    return 1;
}
