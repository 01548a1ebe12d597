// A write through a second name is followed, or it loses the value. Each case
// starts from a wrong name and runs with a right one, so a missed write is an
// error here.
//
// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/script.h>

#include <chrono>
#include <deque>
#include <map>

using std::string;
using torch::jit::Module;

struct Repairs {
  string &name;
  ~Repairs() { name = "rate"; }
};
struct HoldsRepairs {
  Repairs part;
};

void by_destructors(Module &m) {
  string local = "rat", owned = "rat", member = "rat", deleted = "rat";
  { Repairs guard{local}; }
  m.attr(local);
  { std::unique_ptr<Repairs> guard(new Repairs{owned}); }
  m.attr(owned);
  { HoldsRepairs guard{{member}}; }
  m.attr(member);
  { std::shared_ptr<void> guard(nullptr, [&](void *) { deleted = "rate"; }); }
  m.attr(deleted);
}

struct Named {
  string name = "rat";
};
void by_a_pointer_to_a_member(Module &m) {
  Named named;
  string Named::*which = &Named::name;
  named.*which = "rate";
  m.attr(named.name);
  named.*which = "gian";
  m.attr(named.name);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no attribute 'gian'
}

void by_references_that_stay_good(Module &m) {
  std::map<string, string> names{{"b", "rat"}};
  string &entry = names["b"];
  names["a"] = "gain";
  entry = "rate";
  m.attr(names["b"]);
  std::deque<string> queue{"rate"};
  string &first = queue[0];
  queue.push_front("rat");
  m.attr(first);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: small.yaml has no attribute 'rat'
}

void by_a_view(Module &m) {
  std::vector<string> names{"rat"};
  c10::ArrayRef<string> view(names);
  names[0] = "rate";
  m.attr(view[0]);
}

void by_moving(Module &m) {
  auto owner = std::make_unique<int>(1);
  auto next = std::move(owner);
  if (owner)
    m.attr("rat");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: small.yaml has no attribute 'rat'
    // CHECK: note: what it tests is not known, as it is moved from
}

struct CopiesOddly {
  string name = "rat";
  CopiesOddly &operator=(const CopiesOddly &) {
    name = "rate";
    return *this;
  }
};
struct HoldsOdd {
  CopiesOddly part;
};
void by_a_members_assignment(Module &m) {
  HoldsOdd to, from;
  to = from;
  m.attr(to.part.name);
}

struct Top {
  explicit Top(const char *name) : name(name) {}
  string name;
};
struct Middle : virtual Top {
  Middle() : Top("rat") {}
};
struct Bottom : Middle {
  Bottom() : Top("rate") {}
};
void by_the_most_derived(Module &m) { m.attr(Bottom().name); }

struct Asks {
  virtual string name() const { return ""; }
  void use(Module &m) {
    if (!name().empty())
      m.attr(name());
  }
};
struct Answers : Asks {
  string name() const override { return "rate"; }
};

void by_a_handler(Module &m, torch::Tensor x) {
  string name = "rate";
  try {
    std::stoi("none");
    name = "rat";
  } catch (const std::invalid_argument &) {
  }
  m.attr(name);
}

void beside_another_literal(Module &m) {
  using namespace std::literals;
  auto wait = 1s;
  m.attr("rate"s);
}

class SetWhereNotFollowed {
  string name = "rat";

public:
  // Only a jump backwards enters this block, so the function is given up.
  void rename() {
    goto below;
  above:
    name = "rate";
    return;
  below:
    goto above;
  }
  void use(Module &m) { m.attr(name); }
};

struct Link {
  Link *next, *other;
  string name;
};
void visit_unseen(Link &link);
static void hand_on(Link &link) { visit_unseen(link); }
void by_a_list_without_end(Module &m, Link &link) {
  link.next->name = "rat";
  hand_on(link);
  m.attr(link.next->name);
}
