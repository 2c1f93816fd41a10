// TPC-H's 22 queries, with joins and filters in the order in which a user would write them. `tpch.py` writes the tables.
import { col, type DataFrame, dd, type ColumnExpression, when } from "dask-ts";
import { type FileQuery, query } from "./file-query.ts";

const keys = <const Left, const Right>(leftOn: Left, rightOn: Right): { leftOn: Left; rightOn: Right } => ({
  leftOn,
  rightOn,
});
const during = (name: string, from: string, before: string): ColumnExpression =>
  col(name).ge(from).and(col(name).lt(before));
const revenue = col("l_extendedprice").mul(col("l_discount").neg().add(1));

export const TPCH: Readonly<Record<string, FileQuery>> = {
  q1: query("lineitem", (lineitem) =>
    lineitem
      .filter(col("l_shipdate").le("1998-09-02"))
      .assign({ disc_price: revenue, charge: revenue.mul(col("l_tax").add(1)) })
      .groupby(["l_returnflag", "l_linestatus"])
      .agg({
        sum_qty: col("l_quantity").sum(),
        sum_base_price: col("l_extendedprice").sum(),
        disc_price: "sum",
        charge: "sum",
        avg_qty: col("l_quantity").mean(),
        avg_price: col("l_extendedprice").mean(),
        l_discount: "mean",
        l_orderkey: "count",
      })
      .resetIndex()
      .sortValues(["l_returnflag", "l_linestatus"])
      .compute(),
  ),

  q2: query("region nation supplier partsupp part", (region, nation, supplier, partsupp, part) => {
    const offers = region
      .filter(col("r_name").eq("EUROPE"))
      .merge(nation, keys("r_regionkey", "n_regionkey"))
      .merge(supplier, keys("n_nationkey", "s_nationkey"))
      .merge(partsupp, keys("s_suppkey", "ps_suppkey"))
      .merge(
        part.filter(col("p_size").eq(15).and(col("p_type").str.endswith("BRASS"))),
        keys("ps_partkey", "p_partkey"),
      );
    const cheapest = offers.groupby("p_partkey").agg({ ps_supplycost: "min" }).resetIndex();
    return offers
      .merge(cheapest, { on: ["p_partkey", "ps_supplycost"] })
      .select(["s_acctbal", "s_name", "n_name", "p_partkey", "p_mfgr", "s_address", "s_phone", "s_comment"])
      .sortValues(["s_acctbal", "n_name", "s_name", "p_partkey"], { ascending: [false, true, true, true] })
      .head(100);
  }),

  q3: query("customer orders lineitem", (customer, orders, lineitem) =>
    customer
      .merge(orders, keys("c_custkey", "o_custkey"))
      .merge(lineitem, keys("o_orderkey", "l_orderkey"))
      .filter(
        col("c_mktsegment")
          .eq("BUILDING")
          .and(col("o_orderdate").lt("1995-03-15"))
          .and(col("l_shipdate").gt("1995-03-15")),
      )
      .assign({ revenue })
      .groupby(["l_orderkey", "o_orderdate", "o_shippriority"])
      .agg({ revenue: "sum" })
      .resetIndex()
      .select(["l_orderkey", "revenue", "o_orderdate", "o_shippriority"])
      .sortValues(["revenue", "o_orderdate"], { ascending: [false, true] })
      .head(10),
  ),

  q4: query("orders lineitem", (orders, lineitem) =>
    orders
      .filter(during("o_orderdate", "1993-07-01", "1993-10-01"))
      .merge(lineitem.filter(col("l_commitdate").lt(col("l_receiptdate"))), {
        ...keys("o_orderkey", "l_orderkey"),
        how: "semi",
      })
      .groupby("o_orderpriority")
      .size()
      .resetIndex()
      .sortValues("o_orderpriority")
      .compute(),
  ),

  q5: query("region nation customer orders lineitem supplier", (region, nation, customer, orders, lineitem, supplier) =>
    region
      .merge(nation, keys("r_regionkey", "n_regionkey"))
      .merge(customer, keys("n_nationkey", "c_nationkey"))
      .merge(orders, keys("c_custkey", "o_custkey"))
      .merge(lineitem, keys("o_orderkey", "l_orderkey"))
      .merge(supplier, keys(["l_suppkey", "n_nationkey"], ["s_suppkey", "s_nationkey"]))
      .filter(
        col("r_name")
          .eq("ASIA")
          .and(during("o_orderdate", "1994-01-01", "1995-01-01")),
      )
      .assign({ revenue })
      .groupby("n_name")
      .agg({ revenue: "sum" })
      .resetIndex()
      .sortValues("revenue", { ascending: false })
      .compute(),
  ),

  q6: query("lineitem", (lineitem) =>
    lineitem
      .filter(
        during("l_shipdate", "1994-01-01", "1995-01-01")
          .and(col("l_discount").between(0.05, 0.07))
          .and(col("l_quantity").lt(24)),
      )
      .assign({ revenue: col("l_extendedprice").mul(col("l_discount")) })
      .col("revenue")
      .sum()
      .compute(),
  ),

  q7: query("nation customer orders lineitem supplier", (nation, customer, orders, lineitem, supplier) => {
    const trade = (from: string, to: string): DataFrame =>
      customer
        .merge(nation.filter(col("n_name").eq(to)), keys("c_nationkey", "n_nationkey"))
        .rename({ n_name: "cust_nation" })
        .merge(orders, keys("c_custkey", "o_custkey"))
        .merge(lineitem, keys("o_orderkey", "l_orderkey"))
        .merge(supplier, keys("l_suppkey", "s_suppkey"))
        .merge(nation.filter(col("n_name").eq(from)), keys("s_nationkey", "n_nationkey"))
        .rename({ n_name: "supp_nation" });
    return dd
      .concat([trade("FRANCE", "GERMANY"), trade("GERMANY", "FRANCE")])
      .filter(col("l_shipdate").between("1995-01-01", "1996-12-31"))
      .assign({ revenue, l_year: col("l_shipdate").dt.year() })
      .groupby(["supp_nation", "cust_nation", "l_year"])
      .agg({ revenue: "sum" })
      .resetIndex()
      .sortValues(["supp_nation", "cust_nation", "l_year"])
      .compute();
  }),

  q8: query(
    "part lineitem supplier orders customer nation region",
    (part, lineitem, supplier, orders, customer, nation, region) =>
      part
        .merge(lineitem, keys("p_partkey", "l_partkey"))
        .merge(supplier, keys("l_suppkey", "s_suppkey"))
        .merge(orders, keys("l_orderkey", "o_orderkey"))
        .merge(customer, keys("o_custkey", "c_custkey"))
        .merge(nation, keys("c_nationkey", "n_nationkey"))
        .merge(region, keys("n_regionkey", "r_regionkey"))
        .merge(nation.rename({ n_name: "nation" }), keys("s_nationkey", "n_nationkey"))
        .filter(
          col("r_name")
            .eq("AMERICA")
            .and(col("o_orderdate").between("1995-01-01", "1996-12-31"))
            .and(col("p_type").eq("ECONOMY ANODIZED STEEL")),
        )
        .assign({
          o_year: col("o_orderdate").dt.year(),
          volume: revenue,
          brazil: when(col("nation").eq("BRAZIL"), col("volume")).otherwise(0),
        })
        .groupby("o_year")
        .agg({ mkt_share: col("brazil").sum().div(col("volume").sum()) })
        .resetIndex()
        .sortValues("o_year")
        .compute(),
  ),

  q9: query("part partsupp supplier lineitem orders nation", (part, partsupp, supplier, lineitem, orders, nation) =>
    part
      .merge(partsupp, keys("p_partkey", "ps_partkey"))
      .merge(supplier, keys("ps_suppkey", "s_suppkey"))
      .merge(lineitem, keys(["p_partkey", "ps_suppkey"], ["l_partkey", "l_suppkey"]))
      .merge(orders, keys("l_orderkey", "o_orderkey"))
      .merge(nation, keys("s_nationkey", "n_nationkey"))
      .filter(col("p_name").str.contains("green"))
      .assign({
        o_year: col("o_orderdate").dt.year(),
        amount: revenue.sub(col("ps_supplycost").mul(col("l_quantity"))),
      })
      .groupby(["n_name", "o_year"])
      .agg({ amount: "sum" })
      .resetIndex()
      .sortValues(["n_name", "o_year"], { ascending: [true, false] })
      .compute(),
  ),

  q10: query("lineitem orders customer nation", (lineitem, orders, customer, nation) =>
    lineitem
      .merge(orders, keys("l_orderkey", "o_orderkey"))
      .merge(customer, keys("o_custkey", "c_custkey"))
      .merge(nation, keys("c_nationkey", "n_nationkey"))
      .filter(during("o_orderdate", "1993-10-01", "1994-01-01").and(col("l_returnflag").eq("R")))
      .assign({ revenue })
      .groupby(["c_custkey", "c_name", "c_acctbal", "c_phone", "n_name", "c_address", "c_comment"])
      .agg({ revenue: "sum" })
      .resetIndex()
      .select(["c_custkey", "c_name", "revenue", "c_acctbal", "n_name", "c_address", "c_phone", "c_comment"])
      .sortValues("revenue", { ascending: false })
      .head(20),
  ),

  q11: query("partsupp supplier nation", (partsupp, supplier, nation) => {
    const stock = partsupp
      .merge(supplier, keys("ps_suppkey", "s_suppkey"))
      .merge(nation, keys("s_nationkey", "n_nationkey"))
      .filter(col("n_name").eq("GERMANY"))
      .assign({ value: col("ps_supplycost").mul(col("ps_availqty")) });
    return stock
      .groupby("ps_partkey")
      .agg({ value: "sum" })
      .resetIndex()
      .filter(col("value").gt(stock.col("value").sum().mul(0.0001)))
      .sortValues("value", { ascending: false })
      .compute();
  }),

  q12: query("orders lineitem", (orders, lineitem) =>
    orders
      .merge(lineitem, keys("o_orderkey", "l_orderkey"))
      .filter(
        col("l_shipmode")
          .isin(["MAIL", "SHIP"])
          .and(col("l_commitdate").lt(col("l_receiptdate")))
          .and(col("l_shipdate").lt(col("l_commitdate")))
          .and(during("l_receiptdate", "1994-01-01", "1995-01-01")),
      )
      .assign({ high: col("o_orderpriority").isin(["1-URGENT", "2-HIGH"]), low: col("high").not() })
      .groupby("l_shipmode")
      .agg({ high: "sum", low: "sum" })
      .resetIndex()
      .sortValues("l_shipmode")
      .compute(),
  ),

  q13: query("customer orders", (customer, orders) =>
    customer
      .merge(
        orders.filter(
          col("o_comment")
            .str.contains(/special.*requests/)
            .not(),
        ),
        { ...keys("c_custkey", "o_custkey"), how: "left" },
      )
      .groupby("c_custkey")
      .agg({ c_count: col("o_orderkey").count() })
      .groupby("c_count")
      .size()
      .rename("custdist")
      .resetIndex()
      .sortValues(["custdist", "c_count"], { ascending: false })
      .compute(),
  ),

  q14: query("lineitem part", (lineitem, part) => {
    const sales = lineitem
      .merge(part, keys("l_partkey", "p_partkey"))
      .filter(during("l_shipdate", "1995-09-01", "1995-10-01"))
      .assign({ revenue, promo: when(col("p_type").str.startswith("PROMO"), revenue).otherwise(0) });
    return sales.col("promo").sum().mul(100).div(sales.col("revenue").sum()).compute();
  }),

  q15: query("lineitem supplier", (lineitem, supplier) => {
    const totals = lineitem
      .filter(during("l_shipdate", "1996-01-01", "1996-04-01"))
      .assign({ revenue })
      .groupby("l_suppkey")
      .agg({ revenue: "sum" })
      .resetIndex();
    return supplier
      .merge(totals, keys("s_suppkey", "l_suppkey"))
      .filter(col("revenue").eq(totals.col("revenue").max()))
      .select(["s_suppkey", "s_name", "s_address", "s_phone", "revenue"])
      .sortValues("s_suppkey")
      .compute();
  }),

  q16: query("partsupp part supplier", (partsupp, part, supplier) =>
    partsupp
      .merge(supplier.filter(col("s_comment").str.contains(/Customer.*Complaints/)), {
        ...keys("ps_suppkey", "s_suppkey"),
        how: "anti",
      })
      .merge(part, keys("ps_partkey", "p_partkey"))
      .filter(
        col("p_brand")
          .ne("Brand#45")
          .and(col("p_type").str.startswith("MEDIUM POLISHED").not())
          .and(col("p_size").isin([49, 14, 23, 45, 19, 3, 36, 9])),
      )
      .groupby(["p_brand", "p_type", "p_size"])
      .agg({ supplier_cnt: col("ps_suppkey").nunique() })
      .resetIndex()
      .sortValues(["supplier_cnt", "p_brand", "p_type", "p_size"], { ascending: [false, true, true, true] })
      .compute(),
  ),

  q17: query("lineitem part", (lineitem, part) => {
    const lines = lineitem
      .merge(part, keys("l_partkey", "p_partkey"))
      .filter(col("p_brand").eq("Brand#23").and(col("p_container").eq("MED BOX")));
    const means = lines
      .groupby("l_partkey")
      .agg({ avg_qty: col("l_quantity").mean() })
      .resetIndex();
    return lines
      .merge(means, { on: "l_partkey" })
      .filter(col("l_quantity").lt(col("avg_qty").mul(0.2)))
      .col("l_extendedprice")
      .sum()
      .div(7)
      .compute();
  }),

  q18: query("customer orders lineitem", (customer, orders, lineitem) => {
    const large = lineitem
      .groupby("l_orderkey")
      .agg({ l_quantity: "sum" })
      .resetIndex()
      .filter(col("l_quantity").gt(300));
    return orders
      .merge(large, { ...keys("o_orderkey", "l_orderkey"), how: "semi" })
      .merge(lineitem, keys("o_orderkey", "l_orderkey"))
      .merge(customer, keys("o_custkey", "c_custkey"))
      .groupby(["c_name", "c_custkey", "o_orderkey", "o_orderdate", "o_totalprice"])
      .agg({ l_quantity: "sum" })
      .resetIndex()
      .sortValues(["o_totalprice", "o_orderdate"], { ascending: [false, true] })
      .head(100);
  }),

  q19: query("lineitem part", (lineitem, part) => {
    const kind = (brand: string, containers: string[], quantity: number, size: number): ColumnExpression =>
      col("p_brand")
        .eq(brand)
        .and(col("p_container").isin(containers))
        .and(col("l_quantity").between(quantity, quantity + 10))
        .and(col("p_size").between(1, size))
        .and(col("l_shipmode").isin(["AIR", "AIR REG"]))
        .and(col("l_shipinstruct").eq("DELIVER IN PERSON"));
    return lineitem
      .merge(part, keys("l_partkey", "p_partkey"))
      .filter(
        kind("Brand#12", ["SM CASE", "SM BOX", "SM PACK", "SM PKG"], 1, 5)
          .or(kind("Brand#23", ["MED BAG", "MED BOX", "MED PKG", "MED PACK"], 10, 10))
          .or(kind("Brand#34", ["LG CASE", "LG BOX", "LG PACK", "LG PKG"], 20, 15)),
      )
      .assign({ revenue })
      .col("revenue")
      .sum()
      .compute();
  }),

  q20: query("lineitem partsupp part supplier nation", (lineitem, partsupp, part, supplier, nation) => {
    const shipped = lineitem
      .filter(during("l_shipdate", "1994-01-01", "1995-01-01"))
      .groupby(["l_partkey", "l_suppkey"])
      .agg({ l_quantity: "sum" })
      .resetIndex();
    const excess = partsupp
      .merge(part.filter(col("p_name").str.startswith("forest")), { ...keys("ps_partkey", "p_partkey"), how: "semi" })
      .merge(shipped, keys(["ps_partkey", "ps_suppkey"], ["l_partkey", "l_suppkey"]))
      .filter(col("ps_availqty").gt(col("l_quantity").mul(0.5)));
    return supplier
      .merge(nation, keys("s_nationkey", "n_nationkey"))
      .filter(col("n_name").eq("CANADA"))
      .merge(excess, { ...keys("s_suppkey", "ps_suppkey"), how: "semi" })
      .select(["s_name", "s_address"])
      .sortValues("s_name")
      .compute();
  }),

  q21: query("lineitem supplier nation orders", (lineitem, supplier, nation, orders) => {
    const late = lineitem.filter(col("l_receiptdate").gt(col("l_commitdate")));
    const suppliers = (lines: DataFrame, name: string): DataFrame =>
      lines.groupby("l_orderkey").col("l_suppkey").nunique().rename(name).resetIndex();
    return late
      .merge(suppliers(lineitem, "all"), { on: "l_orderkey" })
      .merge(suppliers(late, "late"), { on: "l_orderkey" })
      .merge(supplier, keys("l_suppkey", "s_suppkey"))
      .merge(nation, keys("s_nationkey", "n_nationkey"))
      .merge(orders, keys("l_orderkey", "o_orderkey"))
      .filter(
        col("all").gt(1).and(col("late").eq(1)).and(col("n_name").eq("SAUDI ARABIA")).and(col("o_orderstatus").eq("F")),
      )
      .groupby("s_name")
      .size()
      .rename("numwait")
      .resetIndex()
      .sortValues(["numwait", "s_name"], { ascending: [false, true] })
      .head(100);
  }),

  q22: query("customer orders", (customer, orders) => {
    const chosen = customer
      .assign({ cntrycode: col("c_phone").str.slice(0, 2) })
      .filter(col("cntrycode").isin(["13", "31", "23", "29", "30", "18", "17"]));
    return chosen
      .filter(col("c_acctbal").gt(chosen.filter(col("c_acctbal").gt(0)).col("c_acctbal").mean()))
      .merge(orders, { ...keys("c_custkey", "o_custkey"), how: "anti" })
      .groupby("cntrycode")
      .agg({ c_custkey: "count", c_acctbal: "sum" })
      .resetIndex()
      .sortValues("cntrycode")
      .compute();
  }),
};
