package io.civilizer.cli.demo;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Generates a coffee retailer of ten tables, with a dirtier copy of its orders and some planted
 * errors.
 */
public final class SampleCompany {
  private static final List<String> FIRST_NAMES =
      List.of(
          "Ada", "Bruno", "Chloe", "Dmitri", "Elena", "Farid", "Grace", "Hiro", "Imani", "Jonas",
          "Keiko", "Liam", "Marta", "Noah", "Olga", "Priya", "Quentin", "Rosa", "Samuel", "Tara");
  private static final List<String> LAST_NAMES =
      List.of(
          "Abbott",
          "Becker",
          "Castillo",
          "Dubois",
          "Eriksen",
          "Fontana",
          "Gupta",
          "Haddad",
          "Ivanov",
          "Jensen",
          "Kowalski",
          "Lindgren",
          "Moreau",
          "Nakamura",
          "Okafor",
          "Park",
          "Romero",
          "Schmidt",
          "Torres");
  private static final List<String> CITIES =
      List.of(
          "New York", "Chicago", "Seattle", "Boston", "Denver", "Portland", "Atlanta", "Austin");
  private static final List<String> STATES =
      List.of("NY", "IL", "WA", "MA", "CO", "OR", "GA", "TX");
  private static final List<String> CATEGORIES =
      List.of("Espresso Beans", "Filter Coffee", "Loose Tea", "Grinders", "Brewers", "Cups");
  private static final List<String> GOODS =
      List.of(
          "Espresso Roast",
          "Filter Blend",
          "Green Tea",
          "Burr Grinder",
          "Pour-Over Set",
          "Stoneware Mug");
  private static final List<Integer> BASE_PRICES = List.of(14, 12, 9, 58, 34, 11);
  private static final List<String> BRANDS =
      List.of(
          "Harbor", "Summit", "Juniper", "Meridian", "Lantern", "Foxglove", "Driftwood", "Copper");
  private static final List<String> COUNTRIES =
      List.of("Brazil", "Colombia", "Ethiopia", "Japan", "Italy", "Portugal");
  private static final LocalDate OPENING = LocalDate.of(2025, 1, 6);
  private static final int CUSTOMERS = 240;
  private static final int ORDERS = 1200;

  private final Random random = new Random(7);
  private final SampleTable categories = new SampleTable("shop", "categories", "id BIGINT, name");
  private final SampleTable products =
      new SampleTable(
          "shop", "products", "sku, name, category_id BIGINT, supplier_id BIGINT, price MONEY");
  private final SampleTable orders =
      new SampleTable(
          "shop", "orders", "id BIGINT, customer_id BIGINT, ordered_on DATE, status, channel");
  private final SampleTable items =
      new SampleTable(
          "shop", "order_items", "id BIGINT, order_id BIGINT, sku, quantity BIGINT, amount MONEY");
  private final SampleTable customers =
      new SampleTable("crm", "customers", "id BIGINT, name, email, phone, city, state, segment");
  private final SampleTable agents = new SampleTable("crm", "agents", "id BIGINT, name, team");
  private final SampleTable tickets =
      new SampleTable(
          "crm",
          "tickets",
          "id BIGINT, customer_id BIGINT, agent_id BIGINT, opened_on DATE, subject");
  private final SampleTable suppliers =
      new SampleTable("exports", "suppliers", "id BIGINT, company, country");
  private final SampleTable returns =
      new SampleTable("exports", "returns", "id BIGINT, order_item_id BIGINT, reason");
  private final SampleTable oldOrders =
      new SampleTable(
          "exports",
          "orders_old",
          "id BIGINT, customer_id BIGINT, ordered_on DATE, status, channel");

  private SampleCompany() {}

  public static List<SampleTable> tables() {
    SampleCompany company = new SampleCompany();
    company.stock();
    company.staff();
    company.sell();
    company.copyOrders();
    company.plantErrors();
    return List.of(
        company.categories,
        company.products,
        company.orders,
        company.items,
        company.customers,
        company.agents,
        company.tickets,
        company.suppliers,
        company.returns,
        company.oldOrders);
  }

  private void stock() {
    for (int brand = 0; brand < BRANDS.size(); brand++) {
      suppliers.add(301L + brand, BRANDS.get(brand) + " Trading", pick(COUNTRIES));
    }
    for (int category = 0; category < CATEGORIES.size(); category++) {
      categories.add(1L + category, CATEGORIES.get(category));
      for (int brand = 0; brand < BRANDS.size(); brand++) {
        products.add(
            "P-" + (101 + products.rows().size()),
            BRANDS.get(brand) + " " + GOODS.get(category),
            1L + category,
            301L + brand,
            BigDecimal.valueOf(100L * (BASE_PRICES.get(category) + random.nextInt(8)) + 50, 2));
      }
    }
  }

  private void staff() {
    for (int index = 0; index < CUSTOMERS; index++) {
      int city = Math.min(random.nextInt(CITIES.size()), random.nextInt(CITIES.size() + 4));
      String name = person(index);
      customers.add(
          1001L + index,
          name,
          name.toLowerCase(Locale.ROOT).replace(' ', '.') + "@example.com",
          "(" + (200 + index) + ") 555-01" + (10 + random.nextInt(90)),
          CITIES.get(city),
          STATES.get(city),
          pick(List.of("home", "home", "office", "cafe")));
    }
    for (int index = 0; index < 9; index++) {
      agents.add(
          51L + index,
          person(CUSTOMERS + index),
          pick(List.of("billing", "shipping", "equipment")));
    }
    for (int index = 0; index < 150; index++) {
      tickets.add(
          70_001L + index,
          anyId(customers),
          anyId(agents),
          OPENING.plusDays(2L * index),
          pick(
              List.of(
                  "Late delivery",
                  "Invoice question",
                  "Grinder is jammed",
                  "Espresso tastes bitter",
                  "Change of address")));
    }
  }

  private void sell() {
    for (int index = 0; index < ORDERS; index++) {
      long order = 20_001L + index;
      orders.add(
          order,
          anyId(customers),
          OPENING.plusDays(index / 4),
          pick(List.of("delivered", "delivered", "delivered", "shipped", "cancelled")),
          pick(List.of("website", "website", "telephone")));
      for (int line = random.nextInt(4); line >= 0; line--) {
        int product = random.nextInt(products.rows().size());
        long quantity = 1L + random.nextInt(4);
        long item = 500_001L + items.rows().size();
        items.add(
            item,
            order,
            products.get(product, "sku"),
            quantity,
            ((BigDecimal) products.get(product, "price")).multiply(BigDecimal.valueOf(quantity)));
        if (random.nextInt(30) == 0) {
          returns.add(
              9001L + returns.rows().size(),
              item,
              pick(List.of("damaged", "wrong item", "changed mind")));
        }
      }
    }
  }

  /** An old export: it lacks the last orders, and was kept by hand. */
  private void copyOrders() {
    for (int index = 0; index < ORDERS * 9 / 10; index++) {
      oldOrders.add(orders.rows().get(index).clone());
      if (index % 40 == 7) {
        oldOrders.plant(index, "customer_id", 9000L + index);
      } else if (index % 45 == 3) {
        oldOrders.plant(index, "status", pick(List.of("deliverd", "DELIVERED", "shiped")));
      }
    }
  }

  private void plantErrors() {
    customers.plant(customerIn("New York"), "city", "New Yark");
    customers.plant(customerIn("Seattle"), "city", "SEATTLE");
    customers.plant(customerIn("Chicago"), "state", "CO");
    // A customer who was entered twice, the second time without a segment.
    customers.add(customers.rows().get(100).clone());
    customers.plant(CUSTOMERS, "id", 1001L + CUSTOMERS);
    customers.plant(CUSTOMERS, "segment", null);
    items.plant(42, "quantity", 999L);
  }

  private int customerIn(String city) {
    return IntStream.range(0, CUSTOMERS)
        .filter(row -> customers.get(row, "city").equals(city))
        .findFirst()
        .orElseThrow();
  }

  /** The two lists' lengths share no factor, so no name repeats. */
  private static String person(int index) {
    return FIRST_NAMES.get(index % FIRST_NAMES.size())
        + " "
        + LAST_NAMES.get(index * 7 % LAST_NAMES.size());
  }

  private Object anyId(SampleTable table) {
    return table.get(random.nextInt(table.rows().size()), "id");
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
