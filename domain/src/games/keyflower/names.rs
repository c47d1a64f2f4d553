//! What things are called, in English and Persian.

use super::{Card, Choice};
use crate::game::Text;

impl Card {
    pub(super) const fn name(self) -> Text {
        match self {
            Self::Sawmill => Text::new("Sawmill", "چوب‌بری"),
            Self::Brickworks => Text::new("Brickworks", "آجرپزی"),
            Self::Quarry => Text::new("Quarry", "معدن سنگ"),
            Self::Mine => Text::new("Mine", "معدن"),
            Self::Carpentry => Text::new("Carpentry", "نجارخانه"),
            Self::Market => Text::new("Market", "بازار"),
            Self::Cottage => Text::new("Cottage", "خانهٔ کوچک"),
            Self::Farm => Text::new("Farm", "مزرعه"),
            Self::Inn => Text::new("Inn", "مهمانخانه"),
            Self::Wharf => Text::new("Wharf", "اسکله"),
            Self::Bunkhouse => Text::new("Bunkhouse", "خوابگاه"),
            Self::Lodge => Text::new("Lodge", "کلبهٔ جنگلی"),
            Self::TimberYard => Text::new("Timber yard", "انبار الوار"),
            Self::Kiln => Text::new("Kiln", "کوره"),
            Self::StoneYard => Text::new("Stone yard", "سنگ‌بری"),
            Self::Smelter => Text::new("Smelter", "کارگاه ذوب"),
            Self::TradingPost => Text::new("Trading post", "تجارتخانه"),
            Self::Windmill => Text::new("Windmill", "آسیاب بادی"),
            Self::Garden => Text::new("Garden", "باغ"),
            Self::Teahouse => Text::new("Teahouse", "چایخانه"),
            Self::School => Text::new("School", "مدرسه"),
            Self::Mint => Text::new("Mint", "ضرابخانه"),
            Self::Stable => Text::new("Stable", "اصطبل"),
            Self::Warehouse => Text::new("Warehouse", "انبار"),
            Self::Manor => Text::new("Manor", "عمارت"),
            Self::Bathhouse => Text::new("Bathhouse", "گرمابه"),
            Self::Watchtower => Text::new("Watchtower", "برج دیده‌بانی"),
            Self::Treasury => Text::new("Treasury", "خزانه"),
            Self::Bridge => Text::new("Bridge", "پل"),
            Self::Caravanserai => Text::new("Caravanserai", "کاروانسرا"),
            Self::Observatory => Text::new("Observatory", "رصدخانه"),
            Self::Palace => Text::new("Palace", "کاخ"),
            Self::TownHall => Text::new("Town hall", "تالار شهر"),
            Self::Library => Text::new("Library", "کتابخانه"),
            Self::Granary => Text::new("Granary", "انبار غله"),
            Self::Fountain => Text::new("Fountain", "فواره"),
            Self::Investor => Text::new("Investor", "سرمایه‌گذار"),
            Self::Banker => Text::new("Banker", "صراف"),
            Self::Woodcutter => Text::new("Woodcutter", "هیزم‌شکن"),
            Self::Brickmaker => Text::new("Brickmaker", "خشت‌زن"),
            Self::Stonecutter => Text::new("Stonecutter", "سنگ‌تراش"),
            Self::Prospector => Text::new("Prospector", "جویندهٔ طلا"),
            Self::Builder => Text::new("Builder", "بنّا"),
            Self::Miner => Text::new("Miner", "معدنچی"),
            Self::Carter => Text::new("Carter", "گاریچی"),
            Self::Smith => Text::new("Smith", "فلزکار"),
            Self::Merchant => Text::new("Merchant", "تاجر"),
            Self::Peddler => Text::new("Peddler", "دوره‌گرد"),
            Self::Recruiter => Text::new("Recruiter", "کاریاب"),
            Self::Matchmaker => Text::new("Matchmaker", "واسطه"),
            Self::Teacher => Text::new("Teacher", "آموزگار"),
            Self::Elder => Text::new("Elder", "ریش‌سفید"),
            Self::Poet => Text::new("Poet", "شاعر"),
            Self::Painter => Text::new("Painter", "نقاش"),
            Self::Messenger => Text::new("Messenger", "پیک"),
            Self::Shepherd => Text::new("Shepherd", "چوپان"),
            Self::Negotiator => Text::new("Negotiator", "مذاکره‌کننده"),
            Self::Diplomat => Text::new("Diplomat", "سفیر"),
            Self::Auctioneer => Text::new("Auctioneer", "حراج‌گزار"),
            Self::Judge => Text::new("Judge", "قاضی"),
        }
    }
}

impl Choice {
    pub(super) const fn name(self) -> Text {
        match self {
            Self::Wood => Text::new("Wood", "چوب"),
            Self::Brick => Text::new("Brick", "آجر"),
            Self::Stone => Text::new("Stone", "سنگ"),
            Self::Gold => Text::new("Gold", "طلا"),
            Self::Red => Text::new("Red worker", "کارگر قرمز"),
            Self::Blue => Text::new("Blue worker", "کارگر آبی"),
            Self::Yellow => Text::new("Yellow worker", "کارگر زرد"),
            Self::Green => Text::new("Green worker", "کارگر سبز"),
            Self::Coins => Text::new("Coins", "سکه"),
            Self::Points => Text::new("Points", "امتیاز"),
            Self::Exchange => Text::new("Exchange", "معاوضه"),
            Self::Recall => Text::new("Recall", "فراخوان"),
            Self::Edge => Text::new("Edge", "دست بالا"),
            Self::Settle => Text::new("Settle", "تسویه"),
        }
    }
}
