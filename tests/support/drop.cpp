#include "tests/support/drop.hpp"

#include <array>
#include <memory>
#include <stdexcept>

#include "tests/support/process.hpp"

// Last, since its macros take common names.
#include <X11/Xlib.h>

namespace laplace::test {

void drop_file(const std::string& display, unsigned long window,
               const std::filesystem::path& file) {
  const std::unique_ptr<::Display, int (*)(::Display*)> connection(XOpenDisplay(display.c_str()),
                                                                   XCloseDisplay);
  ::Display* x = connection.get();
  if (x == nullptr) throw std::runtime_error("cannot connect to " + display);
  const auto atom = [&](const char* name) { return XInternAtom(x, name, False); };
  const ::Window source = XCreateSimpleWindow(x, DefaultRootWindow(x), 0, 0, 1, 1, 0, 0, 0);
  XSetSelectionOwner(x, atom("XdndSelection"), source, CurrentTime);

  const auto send = [&](const char* message, long second, long third) {
    XEvent event{};
    event.xclient = {
        .type = ClientMessage, .window = window, .message_type = atom(message), .format = 32};
    event.xclient.data.l[0] = static_cast<long>(source);
    event.xclient.data.l[1] = second;
    event.xclient.data.l[2] = third;
    XSendEvent(x, window, False, NoEventMask, &event);
  };
  constexpr long version = 5L << 24;
  send("XdndEnter", version, static_cast<long>(atom("text/uri-list")));
  send("XdndDrop", 0, CurrentTime);

  XEvent asked{};
  if (!eventually([&] { return XCheckTypedEvent(x, SelectionRequest, &asked) != 0; })) {
    throw std::runtime_error("the window did not ask for the dropped file");
  }
  const XSelectionRequestEvent& request = asked.xselectionrequest;
  const std::string uri = "file://" + file.string() + "\r\n";
  XChangeProperty(x, request.requestor, request.property, request.target, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(uri.data()), static_cast<int>(uri.size()));
  XEvent answer{};
  answer.xselection = {.type = SelectionNotify,
                       .requestor = request.requestor,
                       .selection = request.selection,
                       .target = request.target,
                       .property = request.property};
  XSendEvent(x, request.requestor, False, NoEventMask, &answer);
  // The window answers to ours, which must still be there.
  if (!eventually([&] { return XCheckTypedEvent(x, ClientMessage, &asked) != 0; })) {
    throw std::runtime_error("the window did not finish the drop");
  }
}

}  // namespace laplace::test
